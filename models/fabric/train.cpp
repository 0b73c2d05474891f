#include "models/fabric/train.hpp"

namespace wafersim {

TrainId Trains::open(std::int64_t length) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<TrainId>(trains_.size()));
    trains_.emplace_back();
  }
  const TrainId id = unused_.back();
  unused_.pop_back();
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  (*this)[id] = {.words = std::make_unique_for_overwrite<Word[]>(static_cast<std::size_t>(length)),
                 .length = length,
                 .references = kHold};
  return id;
}

void Trains::close(TrainId id) {
  (*this)[id] = {};
  unused_.push_back(id);
}

void Trains::produce(TrainPrefix prefix) {
  // A chain of streaming operations can be as long as the wafer has PEs, too deep for recursion.
  std::vector<TrainPrefix> waiting;
  for (;;) {
    const auto input =
        has(prefix) ? std::nullopt : (*this)[prefix.train].source->produce(prefix.words);
    if (input) {
      waiting.push_back(prefix);
      prefix = *input;
    } else if (waiting.empty()) {
      return;
    } else {
      prefix = waiting.back();
      waiting.pop_back();
    }
  }
}

}  // namespace wafersim
