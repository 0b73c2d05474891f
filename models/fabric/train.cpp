#include "models/fabric/train.hpp"

#include "models/engine/recycled.hpp"

namespace wafersim {

TrainId Trains::open(std::int64_t length) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<TrainId>(trains_.size()));
    trains_.emplace_back();
  }
  const TrainId id = unused_.back();
  unused_.pop_back();
  const auto words = static_cast<std::size_t>(length);
  (*this)[id] = {.words = {static_cast<Word*>(SmallBlocks::take(words * sizeof(Word))), words},
                 .references = kHold};
  return id;
}

Word Trains::consume_from_train(Wavelet wavelet) {
  const Word word = *words(wavelet, 1);
  refer(wavelet.train(), -1);
  return word;
}

void Trains::close(TrainId id) {
  SmallBlocks::give_back((*this)[id].words.data(), (*this)[id].words.size_bytes());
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
