#include "kernels/custom/host_script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "kernels/custom/interpreter.hpp"

namespace wafersim::custom {
namespace {

TensorShape shape_of(const HostStep& copy) {
  return {copy.at.columns.count, copy.at.rows.count, copy.words};
}

// Calls `visit` with each PE of a copy and a function from its elements to their slots.
template <class Visit>
void for_each_share(const HostStep& copy, const Tensor& tensor, Visit visit) {
  const TensorShape shape = shape_of(copy);
  const Coord first = copy.at.first();
  copy.at.for_each([&](Coord at) {
    visit(at, [&](std::int32_t element) -> Word& {
      return tensor[shape.index(copy.order, at.x - first.x, at.y - first.y, element)];
    });
  });
}

// The words of one PE in one copy count on from this. The words before any copy have no `step`.
Word first_word(std::size_t pe, const HostStep* step) {
  const std::uint64_t identity = step != nullptr ? step->number + 1 : 0;
  return static_cast<Word>(mix(mix(identity) + pe));
}

}  // namespace

Demand HostScript::demand() const {
  // Far beyond any machine, and far from overflow.
  constexpr double kMost = 1e18;
  double kept = 0;
  double largest = 0;
  double streamed_out = 0;
  std::vector<HostCalls> calls;
  for_each_host_step(workload_.host, [&](const HostStep& step) {
    const double bytes = static_cast<double>(shape_of(step).size()) * kWordBytes;
    if (step.kind == HostStep::Kind::kH2d && !step.streaming) {
      kept += bytes;
    } else if (step.nonblock) {
      kept += bytes * static_cast<double>(step.runs);
    } else {
      largest = std::max(largest, bytes);
    }
    if (step.kind == HostStep::Kind::kD2h && step.streaming) {
      streamed_out += bytes * static_cast<double>(step.runs);
    }
    if (step.is_copy()) {
      calls.push_back({step.kind == HostStep::Kind::kH2d ? CommandKind::kH2d : CommandKind::kD2h,
                       step.nonblock, step.runs});
    } else if (step.kind == HostStep::Kind::kLaunch) {
      calls.push_back({CommandKind::kLaunch, step.nonblock, step.runs});
    }
  });
  const auto capped = [&](double bytes) {
    return Bytes{static_cast<std::int64_t>(std::min(bytes, kMost))};
  };
  return {.data = capped(kept + largest),
          .calls = std::move(calls),
          .streamed_out = capped(streamed_out)};
}

void HostScript::prefill(Coord at, std::span<Word> array) const { expect(at, {}, array); }

void HostScript::expect(Coord at, std::span<const HostStep* const> writes,
                        std::span<Word> words) const {
  const std::size_t pe = workload_.size.index(at);
  std::iota(words.begin(), words.end(), first_word(pe, nullptr));
  for (const HostStep* write : writes) {
    if (write->at.contains(at)) {
      std::iota(words.begin(),
                words.begin() + std::min<std::ptrdiff_t>(write->words, std::ssize(words)),
                first_word(pe, write));
    }
  }
}

Pattern& HostScript::stream(std::vector<Pattern>& patterns, Coord at,
                            Pattern (*start)(std::size_t)) const {
  const std::size_t pe = workload_.size.index(at);
  while (patterns.size() <= pe) {
    patterns.push_back(start(patterns.size()));
  }
  return patterns[pe];
}

void HostScript::run(Runtime& runtime) {
  run_steps(runtime, workload_.host);
  wait(runtime);
  check_memories(runtime);
}

void HostScript::run_steps(Runtime& runtime, const std::vector<HostStep>& steps) {
  for (const HostStep& step : steps) {
    if (step.kind == HostStep::Kind::kRepeat) {
      for (std::int32_t round = 0; round < step.times; ++round) {
        run_steps(runtime, step.body);
      }
    } else if (step.kind == HostStep::Kind::kWait) {
      wait(runtime);
    } else if (step.kind == HostStep::Kind::kPause) {
      runtime.sleep(step.pause);
    } else {
      issue(runtime, step);
    }
  }
}

void HostScript::issue(Runtime& runtime, const HostStep& step) {
  issued_.push_back(&step);
  if (step.kind == HostStep::Kind::kLaunch) {
    runtime.launch(kRunFunction, {}, {.nonblock = step.nonblock});
    return;
  }
  const bool inbound = step.kind == HostStep::Kind::kH2d;
  const std::optional<Color> color = inbound ? colors_.inbound : colors_.outbound;
  const Endpoint endpoint = step.streaming ? Endpoint{*color} : runtime.get_id(kHostArray);
  const Roi roi{step.at.first(), step.at.size()};
  const CopyOptions options{.order = step.order, .nonblock = step.nonblock};
  if (inbound) {
    runtime.memcpy_h2d(endpoint, data_for(step), roi, step.words, options);
    return;
  }

  Readback readback{&step, Tensor(shape_of(step).size()), writes_};
  runtime.memcpy_d2h(readback.tensor, endpoint, roi, step.words, options);
  // A stream's words are checked in the order in which they were collected.
  if (step.nonblock || (step.streaming && !readbacks_.empty())) {
    readbacks_.push_back(std::move(readback));
  } else {
    check(readback);
  }
}

Tensor HostScript::data_for(const HostStep& h2d) {
  if (h2d.streaming) {
    Tensor tensor(shape_of(h2d).size());
    for_each_share(h2d, tensor, [&](Coord at, const auto& slot) {
      Pattern& pattern = stream(inbound_, at, Pattern::from_host);
      for (std::int32_t i = 0; i < h2d.words; ++i) {
        slot(i) = pattern.word(i);
      }
      pattern.advance(h2d.words);
    });
    return tensor;
  }
  std::erase(writes_, &h2d);
  writes_.push_back(&h2d);
  const auto [source, fresh] = sources_.try_emplace(&h2d, shape_of(h2d).size());
  if (fresh) {
    for_each_share(h2d, source->second, [&](Coord at, const auto& slot) {
      Word word = first_word(workload_.size.index(at), &h2d);
      for (std::int32_t i = 0; i < h2d.words; ++i) {
        slot(i) = word++;
      }
    });
  }
  return source->second;
}

void HostScript::wait(Runtime& runtime) {
  for (; awaited_ < issued_.size(); ++awaited_) {
    runtime.task_wait(static_cast<TaskHandle>(awaited_));
  }
  for (const Readback& readback : std::exchange(readbacks_, {})) {
    check(readback);
  }
}

void HostScript::check(const Readback& readback) {
  const HostStep& copy = *readback.step;
  std::vector<Word> expected(copy.streaming ? 0 : static_cast<std::size_t>(copy.words));
  for_each_share(copy, readback.tensor, [&](Coord at, const auto& slot) {
    Pattern* pattern = copy.streaming ? &stream(outbound_, at, Pattern::to_host) : nullptr;
    expect(at, readback.writes, expected);
    for (std::int32_t i = 0; i < copy.words; ++i) {
      if (slot(i) != (copy.streaming ? pattern->word(i) : expected[static_cast<std::size_t>(i)])) {
        throw Fault(
            copy.place.says(fmt::format("gets a wrong word {} from PE ({}, {})", i, at.x, at.y)));
      }
    }
    if (copy.streaming) {
      pattern->advance(copy.words);
    }
  });
}

void HostScript::check_memories(const Runtime& runtime) const {
  for (const HostStep* copy : writes_) {
    const SymbolId array = runtime.get_id(kHostArray);
    std::vector<Word> expected(static_cast<std::size_t>(copy->words));
    copy->at.for_each([&](Coord at) {
      expect(at, writes_, expected);
      if (std::memcmp(runtime.read_symbol(at, array).data(), expected.data(),
                      std::span{expected}.size_bytes()) != 0) {
        throw Fault(copy->place.says(fmt::format("leaves wrong words in PE ({}, {})", at.x, at.y)));
      }
    });
  }
}

std::string HostScript::line_of(std::int64_t command) const {
  if (command >= std::ssize(issued_)) {
    return {};
  }
  const Origin& origin = issued_[static_cast<std::size_t>(command)]->place.origin;
  return origin.source ? origin.place() : "";
}

}  // namespace wafersim::custom
