// The PE program of a workload. The main thread walks the steps and starts their transfers; each
// transfer's completion task checks its words, and the last one walks on.
#pragma once

#include "kernels/custom/binary.hpp"
#include "kernels/sync/stopwatch.hpp"
#include "models/pe/pe.hpp"

namespace wafersim::custom {

// The exported functions. The first runs the program once; the second unblocks when it has ended.
inline constexpr const char* kRunFunction = "run";
inline constexpr const char* kFinishFunction = "finish";
// Each transfer of a step has one task, from this id on.
inline constexpr TaskId kFirstTask{8};

class Interpreter {
 public:
  // Loads every PE.
  Interpreter(Wafer& wafer, const Wiring& wiring, Binaries& binaries);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() = default;

  [[nodiscard]] Cycles kernel_cycles() const { return window_.length(); }
  // From the earliest `mark` or `timestamp` on any PE to the latest; empty if there was none.
  [[nodiscard]] std::optional<Cycles> marked_cycles() const {
    return marks_ ? std::optional{marks_->length()} : std::nullopt;
  }
  // Whether some PE's program has yet to end.
  [[nodiscard]] bool busy(Cycles now) const { return running_ > 0 || last_end_ > now; }
  // The file and line of the PE's live transfer on `color`, or "".
  [[nodiscard]] std::string line_of(Coord at, Color color, bool receives) const;

 private:
  // What the command that blocks a PE's stream is waiting for.
  enum class Command : std::uint8_t { kNone, kUnblock, kNextRun, kFinish };

  struct State {
    std::size_t index = 0;
    const Binary* binary = nullptr;
    // By end.
    Pattern* patterns = nullptr;
    // The rounds left of each open loop, and then the words left of each transfer.
    std::int32_t* counters = nullptr;
    std::uint32_t step = 0;
    std::uint8_t live_transfers = 0;
    bool running = false;
    Command command = Command::kNone;

    [[nodiscard]] const Plan& plan() const { return binary->plan; }
    [[nodiscard]] const Transfer& transfer(std::size_t slot) const {
      return plan().steps[step].transfers[slot];
    }
    [[nodiscard]] std::int32_t& words_left(std::size_t slot) const {
      return counters[plan().loop_depth + slot];
    }
    [[nodiscard]] std::int32_t piece(std::size_t slot) const;
    // The transfer whose next piece the main thread can run now.
    [[nodiscard]] std::optional<std::size_t> due_on_main() const;
  };

  void bind(Program& program, const Plan& plan);
  void load(Wafer& wafer, const Binaries& binaries, const std::vector<Program*>& programs);
  State& state_of(const Pe& pe) { return states_[size_.index(pe.at())]; }

  Task launch(Pe& pe, Command command);
  void begin(Pe& pe, State& state);
  void end(Pe& pe, State& state);
  Task walk(Pe& pe, State& state);
  void control(Pe& pe, State& state, const Step& step);
  void mark(const Pe& pe);
  Task work(Pe& pe, State& state);
  Task run_on_main(Pe& pe, State& state) const;
  Task resume(Pe& pe, std::size_t slot);

  [[nodiscard]] Instruction instruction(const State& state, std::size_t slot) const;
  void start_piece(Pe& pe, const State& state, std::size_t slot) const;
  void finish_piece(Pe& pe, State& state, std::size_t slot) const;
  void check_words(Pe& pe, const State& state, std::size_t slot) const;

  const Wiring& wiring_;
  Size size_;
  std::vector<State> states_;
  std::vector<Pattern> patterns_;
  std::vector<std::int32_t> counters_;
  Window window_;
  std::optional<Window> marks_;
  std::int64_t running_ = 0;
  Cycles last_end_;
};

}  // namespace wafersim::custom
