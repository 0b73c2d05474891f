// spmv's PE program and its allreduce, each under a driver of its own.
#include "kernels/simulate.hpp"
#include "kernels/spmv/matrix/matrix_market.hpp"
#include "kernels/spmv/matrix/reference_product.hpp"
#include "kernels/spmv/pe_program.hpp"
#include "kernels/spmv/transfers.hpp"
#include "study/scenario.hpp"
#include "tests/kernels/kernel_runs.hpp"
#include "tests/public_data.hpp"

namespace wafersim::spmv {
namespace {

// A kernel whose one program is written by `write`, and which runs `script` between run and stop.
class Scripted final : public Kernel {
 public:
  std::function<void(Wafer&, Program&)> write;
  std::function<void(Wafer&, Runtime&)> script;

  explicit Scripted(Size size) : size_(size) {}

  void expect_ok(const char* machine) {
    const RunResult result = simulate(preset_config(machine), *this);
    EXPECT_EQ(result.status, Status::kOk) << result.message;
  }

  void declare(Keys& /*keys*/) override {}
  Size prepare(const Config& /*config*/) override { return size_; }
  void layout(Wafer& wafer) override {
    wafer_ = &wafer;
    Program& program = wafer.add_program();
    write(wafer, program);
    for_each_coord(size_, [&](Coord at) { wafer.load(at, program); });
  }
  void drive(Runtime& runtime, Metrics& /*metrics*/) override {
    runtime.load();
    runtime.run();
    script(*wafer_, runtime);
    runtime.stop();
  }

 private:
  Size size_;
  Wafer* wafer_ = nullptr;
};

Task end_launch(Pe& pe) {
  pe.unblock_cmd_stream();
  return {};
}

TEST(SpmvProgram, TheVendorsExampleSendsWhatTheAlgorithmPredictsOnEachCall) {
  if (!std::filesystem::exists(public_matrices())) {
    GTEST_SKIP() << "the public matrices are not at " << public_matrices();
  }
  const Size grid{4, 4};
  const SparseMatrix matrix = read_matrix_market(public_matrices() / "sdk/rmat4.4x4.lb.mtx");
  const Distribution placed =
      distribute(matrix, grid, arrange(matrix, grid, {.budget = Bytes{1024}, .max_grid = grid}));
  const std::vector<float> x(matrix.cols(), 1);
  // On each of 8 streams, two advances go 3 and 2 hops, and one reset goes 2 and 1.
  constexpr int kControlHops = 8 * ((2 * (3 + 2)) + 2 + 1);

  std::optional<PeProgram> product;
  Scripted kernel(grid);
  kernel.write = [&](Wafer& wafer, Program& program) {
    product.emplace(wafer, program, placed);
    // The product starts after its launch has returned, so that no hop of the host's is counted.
    const SymbolId f_spmv = *wafer.symbols().find("f_spmv");
    program.export_function("f_spmv_later", [&program, f_spmv](Pe& pe) {
      pe.unblock_cmd_stream();
      pe.charge(100'000_cycles);
      return program.find_export(f_spmv)->function(pe, {});
    });
  };
  kernel.script = [&](Wafer& wafer, Runtime& runtime) {
    send_inputs(runtime, product->arrays(), placed.partition, x);
    for (const std::int64_t calls : {1, 2}) {
      runtime.launch("f_spmv_later");
      const std::int64_t hops_before = wafer.engine().wavelet_hops;
      runtime.sleep(Seconds{1e-3});
      EXPECT_EQ(wafer.engine().wavelet_hops - hops_before, 48 + kControlHops + 188);
      EXPECT_EQ(product->traffic(), (Traffic{.x_wavelets = 24 * calls,
                                             .control_wavelets = 48 * calls,
                                             .sum_messages = 48 * calls,
                                             .sum_wavelets = 188 * calls}));
    }
    ReferenceProduct(matrix, x).check(
        fetch_y(runtime, product->arrays(), placed.partition.blocking()));
  };
  kernel.expect_ok("wse2-sim");
}

class AllreduceOn : public testing::TestWithParam<std::tuple<const char*, int, int>> {};

TEST_P(AllreduceOn, EveryPeGetsTheSumOnEachCall) {
  constexpr int kLength = 40;
  const Size size{std::get<1>(GetParam()), std::get<2>(GetParam())};
  std::optional<Allreduce> allreduce;
  Scripted kernel(size);
  kernel.write = [&](Wafer& wafer, Program& program) {
    const auto values = program.allocate<float>("values", kLength);
    program.export_array("values", values);
    allreduce.emplace(wafer, program, kSync, values, end_launch);
    program.export_function("f_sum", [&](Pe& pe) {
      allreduce->arrive(pe);
      return Task{};
    });
  };
  kernel.script = [&](Wafer& /*wafer*/, Runtime& runtime) {
    const Tensor values(size.area() * kLength);
    for (std::int64_t i = 0; i < values.size(); ++i) {
      values[i] = to_word(static_cast<float>(i));
    }
    const SymbolId symbol = runtime.get_id("values");
    runtime.memcpy_h2d(symbol, values, runtime.whole_rectangle(), kLength);
    runtime.launch("f_sum", {}, {.nonblock = true});
    runtime.launch("f_sum", {}, {.nonblock = true});
    runtime.memcpy_d2h(values, symbol, runtime.whole_rectangle(), kLength);

    const std::int64_t pes = size.area();
    for (std::int64_t i = 0; i < values.size(); ++i) {
      const std::int64_t once = (kLength * pes * (pes - 1) / 2) + (pes * (i % kLength));
      ASSERT_EQ(to_float(values[i]), static_cast<float>(pes * once)) << i;
    }
  };
  kernel.expect_ok(std::get<0>(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Rectangles, AllreduceOn,
                         testing::Combine(testing::Values("wse2-sim", "wse3-sim"),
                                          testing::Values(1, 2, 7), testing::Values(1, 5)));

}  // namespace
}  // namespace wafersim::spmv
