// The whole command line as one function, so that a program with kernels of its own can offer it.
#pragma once

namespace wafersim {

// Runs the command and ends the process with its exit status. No destructor runs, because tearing
// down SystemC modules takes quadratic time.
[[noreturn]] void run_cli(int argc, const char* const* argv);

}  // namespace wafersim
