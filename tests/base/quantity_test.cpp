#include "base/quantity.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace wafersim {
namespace {

TEST(Quantity, WholeNumbersMayBeWrittenInSeveralWays) {
  for (const char* text : {"1000", "1_000", "1e3", "1E+3", "+1000", "1000.0", "0x3e8", "01000"}) {
    EXPECT_EQ(parse_integer(text), 1000) << text;
  }
  EXPECT_EQ(parse_integer("9223372036854775807"), INT64_MAX);
}

TEST(Quantity, FractionsOverflowsAndStrayTextAreNotWholeNumbers) {
  for (const char* text : {"", "1.5", "1,000", "1 000", "1e", "1e30", "1e99999", "12abc", "nan",
                           "inf", "9223372036854775808", "0x", "0x-5", "+-1"}) {
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
  }
}

TEST(Quantity, EverySpellingOfATimeGivesTheSameValue) {
  for (const char* text :
       {"200us", "200 us", "200 µs", "200 μs", "0.2 ms", "2e-4 s", "200_000ns"}) {
    EXPECT_EQ(parse_seconds(text), Seconds{200e-6}) << text;
  }
}

TEST(Quantity, BitsAndBytesAreNeverConfused) {
  for (const char* text : {"7 Gbit/s", "7Gbps", "7 Gb/s", "7000 Mbit/s", "875 MB/s"}) {
    EXPECT_EQ(parse_bit_rate(text), BitRate{7e9}) << text;
  }
  EXPECT_EQ(parse_bit_rate("7 GB/s"), BitRate{56e9});
  EXPECT_EQ(parse_bit_rate("7 GBps"), BitRate{56e9});
  EXPECT_EQ(parse_bit_rate("7 gb/s"), std::nullopt);
  EXPECT_EQ(parse_bit_rate("7 GBPS"), std::nullopt);
}

TEST(Quantity, OnlyZeroNeedsNoUnit) {
  EXPECT_EQ(parse_seconds("200"), std::nullopt);
  EXPECT_EQ(parse_hertz("850"), std::nullopt);
  EXPECT_EQ(parse_bit_rate("7"), std::nullopt);
  EXPECT_EQ(parse_seconds("0"), Seconds{0});
}

TEST(Quantity, SizesAreBinaryOrDecimalAsTheirUnitSays) {
  EXPECT_EQ(parse_bytes("48 KiB"), Bytes{49152});
  EXPECT_EQ(parse_bytes("48 kB"), Bytes{48000});
  EXPECT_EQ(parse_bytes("1.5MiB"), Bytes{1572864});
  EXPECT_EQ(parse_bytes("48 KB"), std::nullopt);
  EXPECT_EQ(parse_bytes("0.5 B"), std::nullopt);
}

TEST(Quantity, IsWrittenInTheLargestUnitThatFits) {
  EXPECT_EQ(format_quantity(Hertz{850e6}), "850 MHz");
  EXPECT_EQ(format_quantity(BitRate{9.04e9}), "9.04 Gbit/s");
  EXPECT_EQ(format_quantity(Seconds{0.5e-6}), "500 ns");
  EXPECT_EQ(format_quantity(Seconds{25e-12}), "0.025 ns");
  EXPECT_EQ(format_quantity(Bytes{47104}), "46 KiB");
  EXPECT_EQ(format_quantity(Bytes{48000}), "48000 B");
}

TEST(Quantity, ReadsBackExactlyAsWritten) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(-15, 18);
  for (int i = 0; i < 5000; ++i) {
    const double value = std::pow(10.0, exponent(random));
    ASSERT_EQ(parse_seconds(format_quantity(Seconds{value})), Seconds{value});
    ASSERT_EQ(parse_bit_rate(format_quantity(BitRate{value})), BitRate{value});
  }
}

}  // namespace
}  // namespace wafersim
