#include "cli/commands.hpp"
#include "study/describe.hpp"
#include "study/output.hpp"

namespace wafersim {

ExitStatus describe_command(const std::string& topic) {
  print_output(topic.empty() ? describe_all() : describe(topic));
  return ExitStatus::kOk;
}

}  // namespace wafersim
