#include "tests/kernels/kernel_runs.hpp"
#include "tests/public_data.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;

std::string grid(int width, int height) {
  return fmt::format(" kernel.width={} kernel.height={} ", width, height);
}

class Spmv : public KernelRuns {
 protected:
  static std::string listed(const std::string& lines) {
    write("a.mtx", "%%MatrixMarket matrix coordinate real general\n" + lines);
    return "kernel.matrix=a.mtx ";
  }
  static std::string generated(const char* kind, int rows, int nnz) {
    return fmt::format(
        "kernel.matrix=null kernel.generate.kind={} kernel.generate.rows={} "
        "kernel.generate.nnz={} ",
        kind, rows, nnz);
  }
};

TEST_F(Spmv, MultipliesAMatrixThatIsNotSquare) {
  const auto figures =
      metrics("spmv", listed("3 5 4\n1 1 2\n1 5 -0.5\n3 2 4\n3 4 8\n") + "kernel.x=ones");
  EXPECT_EQ(figures["rows"], 3);
  EXPECT_EQ(figures["cols"], 5);
  EXPECT_EQ(figures["nnz"], 4);
  EXPECT_EQ(figures["y_sum"], 13.5);
  EXPECT_THAT(figures["bandwidth_mb_s"].get<double>(),
              is_within(1e-9, 4 * ((2 * 4) + 3) / figures["time_send_us"].get<double>()));
}

TEST_F(Spmv, MultipliesEmptyMatrices) {
  for (const char* size : {"9 9 0\n", "1 1 0\n"}) {
    EXPECT_EQ(metrics("spmv", listed(size))["y_sum"], 0) << size;
  }
}

// A dense 16 x 16 matrix has blocks of 4 x 4 and segments of 1.
TEST_F(Spmv, ReportsTheVendorsMemoryFormula) {
  EXPECT_EQ(metrics("spmv", generated("uniform", 16, 256))["memory_per_pe_bytes"],
            (6 * 16) + (6 * 4) + (26 * 4) + 20 + 4);
}

TEST_F(Spmv, CountsEveryEntryOnOddGridsOfBothChips) {
  for (const char* machine : {"machine=wse2-sim", "machine=wse3-sim"}) {
    for (const std::string& size : {grid(2, 4), grid(3, 7), grid(13, 5), grid(2, 31)}) {
      for (const char* kind : {"uniform", "rmat", "banded"}) {
        const std::string settings = generated(kind, 301, 2000) + machine + size;
        EXPECT_EQ(metrics("spmv", settings + "kernel.x=ones")["y_sum"], 2000) << settings;
      }
    }
  }
}

TEST_F(Spmv, RandomValuesReplaceThoseOfTheFile) {
  const auto sum = metrics(
      "spmv", listed("2 2 2\n1 1 -5\n2 2 -5\n") + "kernel.values=random kernel.x=ones")["y_sum"];
  EXPECT_GT(sum, 0);
  EXPECT_LE(sum, 2);
}

TEST_F(Spmv, OnlyTheSendWindowHoldsTheHostsTurnRound) {
  const auto near = metrics("spmv", "machine=wse2-sim");
  const auto far = metrics("spmv", "machine=wse2-sim host.tcp_overhead=100us");
  EXPECT_THAT(far["kernel_cycles"].get<double>(), is_within(1, near["kernel_cycles"]));
  EXPECT_GT(far["cycles_send"], 100 * 850);
}

TEST_F(Spmv, RefusalsSayWhatWouldWork) {
  EXPECT_THAT(refusal("spmv", grid(1, 4)), HasSubstr("at least 2 columns"));
  EXPECT_THAT(refusal("spmv", grid(2, 3)), HasSubstr("at least 4 rows"));
  EXPECT_THAT(refusal("spmv", grid(8000, 8000)), HasSubstr("the wafer has"));
  EXPECT_THAT(refusal("spmv", generated("uniform", 5000, 200'000)), HasSubstr("It fits on"));
  EXPECT_THAT(refusal("spmv", generated("uniform", 1'000'000, 20'000'000)),
              HasSubstr("It should fit on"));
  EXPECT_THAT(refusal("spmv", "kernel.generate.rows=10"), HasSubstr("kernel.matrix to null"));
  EXPECT_THAT(refusal("spmv", R"(kernel.matrix="")"), HasSubstr("kernel.matrix is empty"));
  EXPECT_THAT(refusal("spmv", "pe.memory=1KiB"), HasSubstr("for its code"));
}

TEST_F(Spmv, IsTheSameWithoutTrains) {
  for (const char* machine : kAllPresets) {
    expect_same_without_trains("spmv",
                               generated("rmat", 2500, 9000) + grid(5, 6) + "machine=" + machine);
  }
}

class SpmvOnPublicMatrices : public KernelRuns {
 protected:
  void SetUp() override {
    KernelRuns::SetUp();
    if (!std::filesystem::exists(public_matrices())) {
      GTEST_SKIP() << "the public matrices are not at " << public_matrices();
    }
    std::filesystem::create_directory_symlink(public_matrices(), "matrices");
  }
};

TEST_F(SpmvOnPublicMatrices, TheVendorsExampleTakesThePublishedCycles) {
  const auto figures =
      metrics("spmv", "machine=wse2-sim kernel.matrix=matrices/sdk/rmat4.4x4.lb.mtx");
  EXPECT_THAT(figures["cycles_send"].get<double>(), is_within(15, 5111));
}

TEST_F(SpmvOnPublicMatrices, EveryRealOneVerifiesOnTwoGridsWithAndWithoutBalance) {
  int verified = 0;
  for (const auto& file : std::filesystem::directory_iterator("matrices/real")) {
    const std::string matrix = "kernel.matrix=" + file.path().string();
    if (read(file.path()).starts_with("%%MatrixMarket matrix coordinate complex")) {
      EXPECT_THAT(refusal("spmv", matrix), HasSubstr("complex"));
      continue;
    }
    for (const std::string& size : {grid(24, 24), grid(19, 33)}) {
      for (const char* balance : {"kernel.balance=false", "kernel.balance=true"}) {
        result("spmv", matrix + size + balance);
      }
    }
    ++verified;
  }
  EXPECT_GT(verified, 0);
}

}  // namespace
}  // namespace wafersim
