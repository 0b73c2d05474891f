#include "cli/cli.hpp"

int main(int argc, char** argv) { wafersim::run_cli(argc, argv); }
