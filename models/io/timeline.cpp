#include "models/io/timeline.hpp"

#include <algorithm>

namespace wafersim {

void Timeline::append(Run run) {
  size_ += run.words;
  if (!entries_.empty()) {
    Run& last = entries_.back().run;
    const Ticks gap = run.start - last.last();
    if ((last.words == 1 || gap == last.period) && (run.words == 1 || gap == run.period)) {
      last.period = gap;
      last.words += run.words;
      return;
    }
  }
  entries_.push_back({.first_word = size_ - run.words, .run = run});
}

Run Timeline::from(std::int64_t word) const {
  if (word >= size_) {
    return {};
  }
  const std::int64_t first_kept = entries_.empty() ? size_ : entries_.front().first_word;
  if (word < first_kept) {
    return {.start = {}, .period = {}, .words = first_kept - word};
  }
  const Entry& entry =
      word >= entries_.back().first_word
          ? entries_.back()
          : *std::prev(std::ranges::upper_bound(entries_, word, {}, &Entry::first_word));
  const std::int64_t skipped = word - entry.first_word;
  return {.start = entry.run.at(skipped),
          .period = entry.run.period,
          .words = entry.run.words - skipped};
}

std::int64_t Timeline::count_by(Ticks latest) const {
  const auto straddling = std::ranges::upper_bound(
      entries_, latest, {}, [](const Entry& entry) { return entry.run.last(); });
  if (straddling == entries_.end()) {
    return size_;
  }
  const Run& run = straddling->run;
  return straddling->first_word +
         (run.start > latest ? 0 : ((latest - run.start) / run.period) + 1);
}

void Timeline::forget_before(Cycles cycle) {
  while (!entries_.empty() && to_cycle(entries_.front().run.last()) < cycle) {
    entries_.pop_front();
  }
}

}  // namespace wafersim
