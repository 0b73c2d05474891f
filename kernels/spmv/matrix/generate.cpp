#include "kernels/spmv/matrix/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "base/units.hpp"
#include "kernels/spmv/matrix/radix_sort.hpp"
#include "models/engine/bits.hpp"

namespace wafersim::spmv {
namespace {

enum class Purpose : std::uint8_t { kPlaces, kValues, kVector };

Random random_stream(std::uint64_t seed, Purpose purpose) {
  return Random(mix(mix(seed) + static_cast<std::uint64_t>(purpose)));
}

float nonzero_value(Random& random) { return 1 - random.uniform(); }

Entry one_at(std::uint64_t row, std::uint64_t col) {
  return {.row = static_cast<Index>(row), .col = static_cast<Index>(col), .value = 1};
}

// `count` different numbers below `bound`, ascending. Each round draws again for the collisions of
// the last, so it ends quickly while `count` is far below `bound`.
std::vector<std::uint64_t> draw_distinct(std::uint64_t count, std::uint64_t bound, Random& random) {
  std::vector<std::uint64_t> chosen;
  while (chosen.size() < count) {
    std::vector<std::uint64_t> drawn(count - chosen.size());
    std::ranges::generate(drawn, [&] { return random.below(bound); });
    std::vector<std::uint64_t> scratch;
    radix_sort(drawn, scratch, bound - 1, [](std::uint64_t number) { return number; });
    if (!chosen.empty()) {
      scratch.resize(chosen.size() + drawn.size());
      std::ranges::merge(chosen, drawn, scratch.begin());
      drawn.swap(scratch);
    }
    chosen = std::move(drawn);
    chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());
  }
  return chosen;
}

constexpr unsigned kWordBits = std::numeric_limits<Bits>::digits;

// The same numbers as a bitmap.
std::vector<Bits> mark_distinct(std::uint64_t count, std::uint64_t bound, Random& random) {
  std::vector<Bits> marks((bound / kWordBits) + 1);
  while (count > 0) {
    const std::uint64_t number = random.below(bound);
    Bits& word = marks[number / kWordBits];
    count -= (word & bit(number % kWordBits)) == 0 ? 1 : 0;
    word |= bit(number % kWordBits);
  }
  return marks;
}

// Calls `visit` with `count` different random numbers below `bound`, ascending.
template <class Visit>
void sample(std::uint64_t count, std::uint64_t bound, Random& random, Visit visit) {
  // Whichever of a list and a bitmap is the smaller.
  if (count < bound / kWordBits) {
    std::ranges::for_each(draw_distinct(count, bound, random), visit);
    return;
  }
  const bool marks_gaps = count > bound / 2;
  std::uint64_t first = 0;
  for (const Bits word : mark_distinct(marks_gaps ? bound - count : count, bound, random)) {
    for (const unsigned place : EachBit{marks_gaps ? ~word : word}) {
      if (first + place < bound) {
        visit(first + place);
      }
    }
    first += kWordBits;
  }
}

void add_uniform(Index rows, std::uint64_t nnz, Random& random, std::vector<Entry>& entries) {
  sample(nnz, std::uint64_t{rows} * rows, random,
         [&](std::uint64_t cell) { entries.push_back(one_at(cell / rows, cell % rows)); });
}

// The cells of a square that lie less than `reach` from its diagonal.
std::uint64_t band_cells(std::uint64_t side, std::uint64_t reach) {
  return reach == 0 ? 0 : (side * side) - ((side - reach) * (side - reach + 1));
}

// Row by row, which spares the sort.
void add_banded(Index rows, std::uint64_t nnz, Random& random, std::vector<Entry>& entries) {
  const Index reach = full_diagonals(rows, static_cast<std::int64_t>(nnz));
  if (reach == 0) {
    sample(nnz, rows, random, [&](std::uint64_t cell) { entries.push_back(one_at(cell, cell)); });
    return;
  }
  // The cells of the outer diagonal above come first, then those of its mirror image.
  const std::uint64_t length = rows - reach;
  std::vector<bool> outer(2 * length);
  sample(nnz - band_cells(rows, reach), outer.size(), random,
         [&](std::uint64_t cell) { outer[cell] = true; });
  for (Index row = 0; row < rows; ++row) {
    const Index first = row < reach ? 0 : row - reach + (outer[length + row - reach] ? 0 : 1);
    const Index end = row < length ? row + reach + (outer[row] ? 1 : 0) : rows;
    for (Index col = first; col < end; ++col) {
      entries.push_back(one_at(row, col));
    }
  }
}

// A rectangle of cells, and how many entries are to go into it.
struct Region {
  Index row = 0;
  Index col = 0;
  Index height = 0;
  Index width = 0;
  std::uint64_t nnz = 0;

  [[nodiscard]] bool full() const { return nnz == std::uint64_t{height} * width; }

  // Quadrants are numbered row by row.
  [[nodiscard]] Region quadrant(unsigned number) const {
    const Index south = number / 2;
    const Index east = number % 2;
    return {.row = row + (south * ((height + 1) / 2)),
            .col = col + (east * ((width + 1) / 2)),
            .height = (height + 1 - south) / 2,
            .width = (width + 1 - east) / 2};
  }
};

unsigned draw_quadrant(Random& random) {
  const std::uint64_t percent = random.below(100);
  unsigned quadrant = 0;
  for (const std::uint64_t threshold : kCumulativePercent) {
    quadrant += static_cast<unsigned>(percent >= threshold);
  }
  return quadrant;
}

Entry place_lone_entry(Region region, Random& random) {
  while (region.height > 1 || region.width > 1) {
    const Region quadrant = region.quadrant(draw_quadrant(random));
    if (!quadrant.full()) {
      region = quadrant;
    }
  }
  return one_at(region.row, region.col);
}

// Shares out the count from the top down. Drawing whole entries and rejecting duplicates would
// all but never reach the last cells of a nearly dense matrix.
void add_rmat(Index rows, std::uint64_t nnz, Random& random, std::vector<Entry>& entries) {
  std::vector<Region> pending{{.height = rows, .width = rows, .nnz = nnz}};
  while (!pending.empty()) {
    const Region region = pending.back();
    pending.pop_back();
    if (region.nnz == 1) {
      entries.push_back(place_lone_entry(region, random));
      continue;
    }
    std::array quadrants{region.quadrant(0), region.quadrant(1), region.quadrant(2),
                         region.quadrant(3)};
    for (std::uint64_t placed = 0; placed < region.nnz;) {
      Region& quadrant = quadrants.at(draw_quadrant(random));
      if (!quadrant.full()) {
        ++quadrant.nnz;
        ++placed;
      }
    }
    for (const Region& quadrant : quadrants) {
      if (quadrant.nnz > 0) {
        pending.push_back(quadrant);
      }
    }
  }
}

}  // namespace

void check_size(std::int64_t rows, std::int64_t nnz) {
  if (rows < 1 || rows > kMaxDimension) {
    throw InputError("kernel.generate.rows",
                     fmt::format("is {}, but must be from 1 to {}", rows, kMaxDimension));
  }
  const std::int64_t most = std::min(rows * rows, std::int64_t{kMaxEntries});
  if (nnz < 0 || nnz > most) {
    throw InputError(
        "kernel.generate.nnz",
        fmt::format("is {}, but a {} x {} matrix can have 0 to {} entries", nnz, rows, rows, most));
  }
}

Index full_diagonals(std::int64_t rows, std::int64_t nnz) {
  const auto side = static_cast<Index>(rows);
  Index reach = 0;
  while (reach < side && std::cmp_less_equal(band_cells(side, reach + 1), nnz)) {
    ++reach;
  }
  return reach;
}

Recipe north_west_quadrant(const Recipe& whole) {
  const std::int64_t rows = ceil_div(whole.rows, 2);
  const auto half = static_cast<double>(rows);
  const auto side = static_cast<double>(whole.rows);
  const auto entries = static_cast<double>(whole.nnz);
  double nnz = entries * (half / side) * (half / side);
  if (whole.kind == MatrixKind::kRmat) {
    nnz = entries * static_cast<double>(kCumulativePercent[0]) / 100;
  } else if (whole.kind == MatrixKind::kBanded) {
    // A band that reaches w from the diagonal of an n x n matrix has w (2n - w) cells.
    const double reach = std::min(entries / (side + std::sqrt((side * side) - entries)), half);
    nnz = reach * ((2 * half) - reach);
  }
  return {.kind = whole.kind,
          .rows = rows,
          .nnz = std::min<std::int64_t>(std::llround(nnz), rows * rows)};
}

SparseMatrix generate_matrix(MatrixKind kind, std::int64_t rows, std::int64_t nnz,
                             std::uint64_t seed) {
  check_size(rows, nnz);
  const auto side = static_cast<Index>(rows);
  const auto count = static_cast<std::uint64_t>(nnz);
  Random random = random_stream(seed, Purpose::kPlaces);
  std::vector<Entry> entries;
  entries.reserve(count);
  switch (kind) {
    case MatrixKind::kUniform:
      add_uniform(side, count, random, entries);
      break;
    case MatrixKind::kRmat:
      add_rmat(side, count, random, entries);
      break;
    case MatrixKind::kBanded:
      add_banded(side, count, random, entries);
      break;
  }
  return {side, side, std::move(entries)};
}

void randomize_values(SparseMatrix& matrix, std::uint64_t seed) {
  Random random = random_stream(seed, Purpose::kValues);
  matrix.replace_values([&] { return nonzero_value(random); });
}

std::vector<float> random_vector(std::size_t length, std::uint64_t seed) {
  Random random = random_stream(seed, Purpose::kVector);
  std::vector<float> vector(length);
  std::ranges::generate(vector, [&] { return nonzero_value(random); });
  return vector;
}

}  // namespace wafersim::spmv
