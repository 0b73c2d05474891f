// How fast each channel may move a copy's words. A channel keeps to the slowest of its own rate,
// its shares of its port and of the host link, and what its rows and their PEs can take.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "models/config.hpp"
#include "models/io/command.hpp"

namespace wafersim {

// The time that one word takes at `rate`.
Ticks word_period(BitRate rate, Hertz clock);

struct Pace {
  Ticks period;
  // The key that sets it.
  std::string_view key;
};

// The least time between two of the copy's words in one row. Turning to another PE may take longer
// than another word for the same one.
Pace row_pace(const Config& config, const Command& copy);

struct ChannelShare {
  // None if the command does not touch the channel's band.
  int rows = 0;
  std::int64_t words = 0;
  Pace pace;
};

// By channel. Shares follow the words, so that all channels behind one limit finish together.
std::vector<ChannelShare> share_out(const Config& config, std::span<const Axis> bands,
                                    const Command& command);

// The host's time to gather a column-major array into a stream for each channel, or to scatter it
// back. In a row-major array each channel's words already lie together.
Cycles staging_time(const Config& config, const Command& copy);

}  // namespace wafersim
