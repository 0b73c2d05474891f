#include "kernels/spmv/transfers.hpp"

namespace wafersim::spmv {
namespace {

constexpr Order kCopyOrder = Order::kColMajor;

Word to_slot(float value) { return to_word(value); }
Word to_slot(LocalIndex index) { return index; }

// Fills `array` on every PE with `elements_of(pe)`, padded with zeros.
template <class T, class Elements>
void send_array(Runtime& runtime, const char* name, Array<T> array, Elements elements_of) {
  const Roi all = runtime.whole_rectangle();
  const TensorShape shape{all.size.width, all.size.height, array.size()};
  const Tensor tensor(shape.size());
  // Column by column, so that neighboring slots are written together.
  for (int x = 0; x < shape.width; ++x) {
    for (int y = 0; y < shape.height; ++y) {
      std::int64_t k = 0;
      for (const T element : elements_of(Coord{x, y})) {
        tensor[shape.index(kCopyOrder, x, y, k++)] = to_slot(element);
      }
    }
  }
  runtime.memcpy_h2d(runtime.get_id(name), tensor, all, shape.length,
                     {.order = kCopyOrder,
                      .data_type = sizeof(T) == kWordBytes ? DataType::k32Bit : DataType::k16Bit,
                      .nonblock = true});
}

}  // namespace

void send_inputs(Runtime& runtime, const Arrays& arrays, const Partition& partition,
                 std::span<const float> x) {
  const auto send_field = [&](const char* name, auto array, auto field) {
    send_array(runtime, name, array, [&](Coord pe) { return partition.block(pe).*field; });
  };
  send_field("values", arrays.values, &Block::values);
  send_array(runtime, "x", arrays.x, [&](Coord pe) {
    const IndexRange own = partition.blocking().x_of(pe);
    return x.subspan(own.first, own.count);
  });
  send_field("row_positions", arrays.row_positions, &Block::row_positions);
  send_field("column_indices", arrays.column_indices, &Block::column_indices);
  send_field("column_starts", arrays.column_starts, &Block::column_starts);
  send_field("column_counts", arrays.column_counts, &Block::column_counts);
  send_field("rows", arrays.rows, &Block::rows);
  send_array(runtime, "counts", arrays.counts, [&](Coord pe) {
    const Block block = partition.block(pe);
    std::array<LocalIndex, 2> counts{};
    counts[Arrays::kColumnCount] = static_cast<LocalIndex>(block.column_indices.size());
    counts[Arrays::kRowCount] = static_cast<LocalIndex>(block.rows.size());
    return counts;
  });
}

std::vector<float> fetch_y(Runtime& runtime, const Arrays& arrays, const Blocking& blocking) {
  const Roi all = runtime.whole_rectangle();
  const TensorShape shape{all.size.width, all.size.height, arrays.y.size()};
  const Tensor tensor(shape.size());
  runtime.memcpy_d2h(tensor, runtime.get_id("y"), all, shape.length, {.order = kCopyOrder});

  // Row by row, the PEs' segments follow each other in y.
  std::vector<float> y;
  for_each_coord(all.size, [&](Coord pe) {
    const Index count = blocking.y_of(pe).count;
    for (Index k = 0; k < count; ++k) {
      y.push_back(to_float(tensor[shape.index(kCopyOrder, pe.x, pe.y, k)]));
    }
  });
  return y;
}

}  // namespace wafersim::spmv
