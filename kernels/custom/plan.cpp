#include "kernels/custom/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "kernels/custom/queues.hpp"
#include "models/pe/descriptor.hpp"

namespace wafersim::custom {
namespace {

// A stream that lacks one side becomes a send or a receive.
void drop_unconnected(Step& step, const std::vector<bool>& connected) {
  for (Transfer& transfer : step.transfers) {
    for (std::optional<std::size_t>* side : {&transfer.in, &transfer.out}) {
      if (*side && !connected[**side]) {
        side->reset();
      }
    }
  }
  std::erase_if(step.transfers, [](const Transfer& each) { return !each.in && !each.out; });
}

// The receives of a step take the first buffers, and its computes the next one.
void note_wishes(Step& step, Plan& plan) {
  const auto wish = [&](std::size_t buffer, std::int32_t words) {
    plan.buffer_words.resize(std::max(plan.buffer_words.size(), buffer + 1));
    plan.buffer_words[buffer] = std::max(plan.buffer_words[buffer], words);
  };
  std::size_t buffer = 0;
  for (Transfer& transfer : step.transfers) {
    if (!transfer.in) {
      plan.source_words = std::max(plan.source_words, transfer.words);
      plan.sends = true;
    } else if (!transfer.out) {
      transfer.buffer = buffer++;
      wish(transfer.buffer, transfer.words);
    }
  }
  for (Compute& compute : step.computes) {
    if (compute.length != 0) {
      compute.buffer = buffer;
      wish(buffer, compute.length);
      plan.source_words = std::max(plan.source_words, compute.length);
    }
  }
}

// Arrays start on even words, and the source vector one word after that.
std::int64_t words_needed(const Plan& plan, std::int32_t piece) {
  const auto even = [](std::int64_t words) { return 2 * ceil_div(words, 2); };
  std::int64_t words = plan.source_words != 0 ? even(std::min(plan.source_words, piece) + 1) : 0;
  for (const std::int32_t buffer : plan.buffer_words) {
    words += even(std::min(buffer, piece));
  }
  return words;
}

}  // namespace

Plan make_plan(const RegionProgram& program, const Circumstances& pe, const Config& config) {
  Plan plan{.steps = program.steps};
  for (Step& step : plan.steps) {
    drop_unconnected(step, pe.connected);
    note_wishes(step, plan);
    plan.most_transfers = std::max(plan.most_transfers, step.transfers.size());
    if (step.kind == Step::Kind::kLoopStart) {
      plan.loop_depth = std::max(plan.loop_depth, step.depth + 1);
    }
  }
  assign_queues(plan, program, pe, config);

  const std::int64_t memory = config.pe.memory.count() / kWordBytes;
  const auto pieces = std::views::iota(1, kEndless);
  const auto fits = [&](int piece) { return words_needed(plan, piece) <= memory - pe.host_words; };
  plan.piece =
      static_cast<std::int32_t>(std::ranges::partition_point(pieces, fits) - pieces.begin());
  if (plan.piece == 0) {
    throw program.place.error(
        fmt::format("needs at least {} words for its steps on PE ({}, {}), but host copies take {} "
                    "of its {}; copy less, or raise pe.memory",
                    words_needed(plan, 1), pe.at.x, pe.at.y, pe.host_words, memory));
  }
  plan.source_words = std::min(plan.source_words, plan.piece);
  for (std::int32_t& words : plan.buffer_words) {
    words = std::min(words, plan.piece);
  }
  for (const Step& step : plan.steps) {
    std::int64_t words = 0;
    std::int64_t longest = 0;
    for (const Transfer& transfer : step.transfers) {
      const std::int64_t own = transfer.out ? std::min(transfer.words, plan.piece) : 0;
      words += own;
      longest = std::max(longest, own);
    }
    // Sends that take turns move word by word, so hardly more than two hold a copy of their words.
    plan.words_in_flight = std::max(plan.words_in_flight, std::min(words, 2 * longest));
  }
  return plan;
}

}  // namespace wafersim::custom
