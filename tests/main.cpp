// The entry point of every test executable.
#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  // Destroying SystemC modules takes quadratic time, so a model is left to the end of the process.
  std::_Exit(std::fflush(nullptr) == 0 ? status : EXIT_FAILURE);
}
