// The host's side of a workload: it issues the script's commands, and checks every word that they
// copy.
#pragma once

#include <map>

#include "host/runtime.hpp"
#include "kernels/custom/wiring.hpp"
#include "kernels/footprint.hpp"

namespace wafersim::custom {

class HostScript {
 public:
  HostScript(const Workload& workload, HostColors colors) : workload_(workload), colors_(colors) {}

  // Its calls, and the host's arrays that are alive at once, at most.
  [[nodiscard]] Demand demand() const;
  // Gives a PE's array the words that it holds until a copy replaces them.
  void prefill(Coord at, std::span<Word> array) const;

  // Returns when every command is complete. Throws Fault for a wrong word.
  void run(Runtime& runtime);
  // The file and line of a command, by its number, or "".
  [[nodiscard]] std::string line_of(std::int64_t command) const;

 private:
  // A D2H whose words have yet to be checked.
  struct Readback {
    const HostStep* step;
    Tensor tensor;
    std::vector<const HostStep*> writes;
  };

  void run_steps(Runtime& runtime, const std::vector<HostStep>& steps);
  void issue(Runtime& runtime, const HostStep& step);
  Tensor data_for(const HostStep& h2d);
  void wait(Runtime& runtime);
  void check(const Readback& readback);
  void check_memories(const Runtime& runtime) const;
  // Fills `words` with what a PE's array holds after `writes`.
  void expect(Coord at, std::span<const HostStep* const> writes, std::span<Word> words) const;
  Pattern& stream(std::vector<Pattern>& patterns, Coord at, Pattern (*start)(std::size_t)) const;

  const Workload& workload_;
  HostColors colors_;
  // By command.
  std::vector<const HostStep*> issued_;
  // How many of them the host has waited for.
  std::size_t awaited_ = 0;
  // The copies to memory so far, each at its latest turn, and their data.
  std::vector<const HostStep*> writes_;
  std::map<const HostStep*, Tensor> sources_;
  std::vector<Readback> readbacks_;
  // By PE.
  std::vector<Pattern> inbound_;
  std::vector<Pattern> outbound_;
};

}  // namespace wafersim::custom
