// The vendor's hypersparse SpMV benchmark: copy A and x in, sync the clocks, tic, y = A x, toc. y
// is checked against a float64 product.
#include <fmt/core.h>

#include <numeric>

#include "base/errors.hpp"
#include "kernels/kernel.hpp"
#include "kernels/rectangle.hpp"
#include "kernels/spmv/matrix/reference_product.hpp"
#include "kernels/spmv/matrix_source.hpp"
#include "kernels/spmv/pe_program.hpp"
#include "kernels/spmv/transfers.hpp"

namespace wafersim::spmv {
namespace {

class Spmv final : public Kernel {
 public:
  void declare(Keys& keys) override {
    declare_rectangle(keys, size_);
    source_.declare(keys);
    keys.choice("x", x_kind_, {{"random", Vector::kRandom}, {"ones", Vector::kOnes}},
                "the vector to multiply");
    keys.add("balance", balance_, "whether rows and columns are permuted to even the load");
  }

  Size prepare(const Config& config) override {
    require(config, "spmv", needs(config));
    // Cutting a matrix up takes memory for every PE, so a size that cannot run is refused first.
    place(config, size_);
    require_memory_for_tiles(config, size_);
    if (config.pe.memory <= kCodeBytes) {
      throw InputError("pe.memory", fmt::format("is {} bytes, but spmv keeps {} for its code",
                                                config.pe.memory.count(), kCodeBytes.count()));
    }

    const int buffer_columns = config.memcpy.west_buf + config.memcpy.east_buf;
    const DistributeOptions options{.budget = config.pe.memory - kCodeBytes,
                                    .max_grid = largest_rectangle(config.fabric, buffer_columns),
                                    .balance = balance_};
    require_room(config, source_.forecast(size_, options).host);

    const auto seed = static_cast<std::uint64_t>(config.seed);
    const SparseMatrix matrix = source_.make(seed);
    Arrangement arrangement = arrange(matrix, size_, options);
    if (const Index rows = arrangement.load.maxima.rows; rows >= kEndless) {
      throw InputError("kernel.height",
                       fmt::format("is {}, which leaves {} non-empty rows in one block, but one "
                                   "transfer moves at most {} (use more rows of PEs)",
                                   size_.height, rows, kEndless - 1));
    }
    nnz_ = static_cast<std::int64_t>(matrix.nnz());
    require_room(config, host_memory(nnz_, arrangement.load.maxima, {matrix, size_},
                                     !arrangement.ordering.moves_nothing()));
    placed_ = distribute(matrix, size_, std::move(arrangement));
    x_ = x_kind_ == Vector::kOnes ? std::vector<float>(matrix.cols(), 1)
                                  : random_vector(matrix.cols(), seed);
    reference_.emplace(matrix, x_);
    return size_;
  }

  void layout(Wafer& wafer) override {
    Program& program = wafer.add_program();
    product_.emplace(wafer, program, *placed_);
    stopwatch_.emplace(program);
    sync_.emplace(wafer, program, kSync, program.allocate<float>("token", 1), [this](Pe& pe) {
      stopwatch_->take_reference(pe);
      return Task{};
    });
    program.export_function("f_sync", [this](Pe& pe) {
      pe.promise_to_go_in_legs();
      sync_->arrive(pe);
      return Task{};
    });
    for_each_coord(size_, [&](Coord at) { wafer.load(at, program); });
  }

  void drive(Runtime& runtime, Metrics& metrics) override {
    const auto& [ordering, load, partition] = *placed_;
    runtime.load();
    runtime.run();
    send_inputs(runtime, product_->arrays(), partition, ordering.reorder_x(x_));
    runtime.launch("f_sync");
    runtime.launch("f_tic", {}, {.nonblock = true});
    runtime.launch("f_spmv");
    runtime.launch("f_toc");
    const Cycles cycles = Stopwatch::read(runtime, sync_->broadcaster());
    const std::vector<float> y =
        ordering.restore_y(fetch_y(runtime, product_->arrays(), partition.blocking()));
    runtime.stop();

    metrics.push_back({"rows", std::ssize(y)});
    metrics.push_back({"cols", std::ssize(x_)});
    metrics.push_back({"nnz", nnz_});
    metrics.push_back({"y_sum", std::accumulate(y.begin(), y.end(), 0.0)});
    metrics.push_back({"memory_per_pe_bytes", load.bytes_per_pe.count()});
    // Each entry reads a value and an element of x, and each row writes an element of y.
    const std::int64_t words = (2 * nnz_) + std::ssize(y);
    report_bandwidth(metrics, cycles, static_cast<double>(words * kWordBytes),
                     runtime.config().fabric.clock);
    metrics.push_back({"kernel_cycles", product_->kernel_cycles().count()});
    reference_->check(y);
  }

  [[nodiscard]] Demand demand() const override { return demand_; }

 private:
  enum class Vector : std::uint8_t { kRandom, kOnes };
  // What the vendor's memory formula leaves for code and scalars: 46 KiB of 48 are for arrays.
  static constexpr Bytes kCodeBytes{2 << 10};

  // Each PE has seven routes and as many queues.
  void require_room(const Config& config, const HostMemory& matrix) {
    constexpr Bytes kSwitchesAndPipes{2700};
    demand_ = {.data = matrix.to_run + (kSwitchesAndPipes * size_.area()),
               .to_prepare = matrix.to_prepare,
               .lanes = 7 * size_.area(),
               .queues = 7 * size_.area(),
               .operations = 4 * size_.area()};
    require_memory(size_, wafersim::footprint(config, size_, demand_, observation()));
  }

  Size size_{4, 4};
  MatrixSource source_;
  Vector x_kind_ = Vector::kRandom;
  bool balance_ = false;

  Demand demand_;
  std::int64_t nnz_ = 0;
  std::vector<float> x_;
  std::optional<Distribution> placed_;
  std::optional<ReferenceProduct> reference_;
  std::optional<PeProgram> product_;
  std::optional<Stopwatch> stopwatch_;
  std::optional<Allreduce> sync_;
};

const RegisterKernel<Spmv> registration{
    "spmv", "A sparse matrix-vector product, with x and the partial sums sent between PEs"};

}  // namespace
}  // namespace wafersim::spmv
