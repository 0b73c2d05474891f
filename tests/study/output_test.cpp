#include "study/output.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/refusal.hpp"
#include "tests/scratch_folder.hpp"

namespace wafersim {
namespace {

using Output = ScratchFolder;

bool is_marked(std::string_view contents) { return contents.starts_with("ours"); }

TEST_F(Output, MakesItsFolderAndReplacesItsOwnFile) {
  OutputFile("a/b/result", is_marked).write("ours, first");
  OutputFile("a/b/result", is_marked).write("ours");
  EXPECT_EQ(read("a/b/result"), "ours");
}

TEST_F(Output, LeavesAUsersFileAloneEvenIfItAppearsDuringTheRun) {
  const OutputFile file("result", is_marked);
  write("result", "my notes");
  EXPECT_THROW(file.write("ours"), OutputError);
  EXPECT_THROW(OutputFile("result", is_marked), OutputError);
  EXPECT_THROW(OutputFile("result/inside", is_marked), OutputError);
  EXPECT_EQ(read("result"), "my notes");
}

TEST_F(Output, AFailedWriteKeepsTheEarlierFileAndLeavesNoDraft) {
  const OutputFile file("out/result", is_marked);
  file.write("ours");

  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tiny{.rlim_cur = 8, .rlim_max = usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tiny), 0);
  const auto message = refusal_of<OutputError>([&] { file.write("ours, but far too long"); });
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);

  EXPECT_THAT(message, testing::StartsWith("cannot write to out/result"));
  EXPECT_EQ(read("out/result"), "ours");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("out"), {}), 1);
}

TEST_F(Output, AStreamAppearsWholeOrNotAtAll) {
  const OutputFile file("out/rows", "head\n");
  const auto fill = [](OutputStream& out) {
    out.put("head\n");
    for (int row = 0; row < 100'000; ++row) {
      out.print("{:09}\n", row);
    }
  };
  file.stream(fill);
  EXPECT_THROW(file.stream([&](OutputStream& out) {
    fill(out);
    fill(out);
    throw std::bad_alloc();
  }),
               std::bad_alloc);
  EXPECT_EQ(read("out/rows").size(), 5U + (100'000U * 10U));
  EXPECT_THAT(read("out/rows"), testing::EndsWith("000099999\n"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("out"), {}), 1);
  EXPECT_THROW(OutputFile("out/rows", "another head\n"), OutputError);
}

}  // namespace
}  // namespace wafersim
