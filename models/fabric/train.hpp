// The words of one long send. Its wavelets carry only an index, so any number of them can cross a
// router without the words being touched. A sender under a lease writes its words when someone
// asks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/wavelet.hpp"

namespace wafersim {

// The first `words` words of a train.
struct TrainPrefix {
  TrainId train = kNoTrain;
  std::int64_t words = 0;
};

// A sender that has sent more words, by its lease, than it has computed.
class TrainSource {
 public:
  TrainSource() = default;
  TrainSource(const TrainSource&) = delete;
  TrainSource& operator=(const TrainSource&) = delete;
  virtual ~TrainSource() = default;

  // Computes its train up to `words` words, or else names the input that must be computed first.
  virtual std::optional<TrainPrefix> produce(std::int64_t words) = 0;
};

struct Train {
  std::span<Word> words;
  std::int64_t produced = 0;
  TrainSource* source = nullptr;
  // Its wavelets on the fabric, plus Trains::kHold for each sender or lease that may add more.
  std::int64_t references = 0;
};

class Trains {
 public:
  // Below this many words a lease costs more than it saves. A pipe needs only two.
  static constexpr std::int64_t kShortest = 32;
  static constexpr std::int64_t kShortestInPipe = 12;
  // Where a sprint is possible, which moves words quicker than stepping does.
  static constexpr std::int64_t kShortestInSprint = 128;
  static constexpr std::int64_t kHold = std::int64_t{1} << 32;

  Trains() : trains_(1) {}

  [[nodiscard]] bool exhausted() const {
    return unused_.empty() && trains_.size() == Wavelet::kMaxTrains;
  }
  [[nodiscard]] bool none_open() const { return unused_.size() + 1 == trains_.size(); }
  // A train held by its sender. Ids must not be exhausted.
  TrainId open(std::int64_t length);
  Train& operator[](TrainId id) { return trains_[number(id)]; }

  // Frees the train with its last reference. kNoTrain is ignored.
  void refer(TrainId id, std::int64_t change) {
    if (id == kNoTrain) {
      return;
    }
    (*this)[id].references += change;
    if ((*this)[id].references == 0) {
      close(id);
    }
  }

  [[nodiscard]] bool has(TrainPrefix prefix) {
    return (*this)[prefix.train].produced >= prefix.words;
  }

  // The words of `first` and of the `count - 1` wavelets behind it.
  const Word* words(Wavelet first, std::int64_t count) {
    if (const TrainPrefix prefix{first.train(), first.payload() + count}; !has(prefix)) {
      produce(prefix);
    }
    return &(*this)[first.train()].words[first.payload()];
  }

  Word word(Wavelet wavelet) {
    return wavelet.train() == kNoTrain ? wavelet.payload() : *words(wavelet, 1);
  }

  // The word of a wavelet that leaves the fabric.
  [[gnu::always_inline]] Word consume(Wavelet wavelet) {
    return wavelet.train() == kNoTrain ? wavelet.payload() : consume_from_train(wavelet);
  }

 private:
  Word consume_from_train(Wavelet wavelet);
  void close(TrainId id);
  void produce(TrainPrefix prefix);

  std::vector<Train> trains_;
  std::vector<TrainId> unused_;
};

}  // namespace wafersim
