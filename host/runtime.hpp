// The host runtime that drivers call, in the vendor's terms. Its calls block the calling SystemC
// thread in simulated time; for how long depends on host.blocking_returns. A call that breaks a
// rule throws Fault and sends nothing.
#pragma once

#include <deque>
#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "host/command_record.hpp"
#include "host/tensor.hpp"
#include "models/config.hpp"
#include "models/io/phases.hpp"
#include "models/pe/program.hpp"

namespace wafersim {

class Wafer;

// The region of interest, relative to the program rectangle.
struct Roi {
  Coord origin;
  Size size;
};

// A symbol for a copy to or from memory, or a color for a streaming copy.
using Endpoint = std::variant<SymbolId, Color>;

enum class DataType : std::uint8_t { k32Bit, k16Bit };

struct CopyOptions {
  Order order = Order::kRowMajor;
  // Ignored by streaming copies.
  DataType data_type = DataType::k32Bit;
  bool nonblock = false;
};

struct LaunchOptions {
  bool nonblock = false;
};

// NOLINTBEGIN(google-explicit-constructor): arguments are written as plain numbers.
struct Argument {
  Argument(ScalarType scalar_type, Word value) : type(scalar_type), bits(value) {}
  Argument(std::int16_t value) : Argument(ScalarType::kI16, static_cast<std::uint16_t>(value)) {}
  Argument(std::uint16_t value) : Argument(ScalarType::kU16, value) {}
  Argument(std::int32_t value) : Argument(ScalarType::kI32, static_cast<Word>(value)) {}
  Argument(std::uint32_t value) : Argument(ScalarType::kU32, value) {}
  Argument(float value) : Argument(ScalarType::kF32, to_word(value)) {}

  ScalarType type;
  Word bits;
};
// NOLINTEND(google-explicit-constructor)

// Names a command to wait for.
enum class TaskHandle : std::size_t {};

class Runtime {
 public:
  explicit Runtime(Wafer& wafer) : wafer_(wafer) {}

  // Each is called once, in this order. `stop` finishes all pending commands.
  void load();
  void run();
  void stop();
  [[nodiscard]] bool stopped() const { return stage_ == Stage::kStopped; }

  [[nodiscard]] SymbolId get_id(std::string_view name) const;

  // `length` elements for each PE of the region.
  TaskHandle memcpy_h2d(Endpoint dest, const Tensor& source, Roi roi, std::int64_t length,
                        CopyOptions options = {});
  TaskHandle memcpy_d2h(const Tensor& dest, Endpoint source, Roi roi, std::int64_t length,
                        CopyOptions options = {});
  // All PEs of a row get the same data, and the array has width 1.
  TaskHandle memcpy_h2d_rowbcast(SymbolId dest, const Tensor& source, Roi roi, std::int64_t length,
                                 CopyOptions options = {});
  // All PEs of a column get the same data, and the array has height 1.
  TaskHandle memcpy_h2d_colbcast(SymbolId dest, const Tensor& source, Roi roi, std::int64_t length,
                                 CopyOptions options = {});
  // Reaches every stride.x-th column and stride.y-th row of the region. The array covers only
  // those.
  TaskHandle memcpy_h2d_stride(SymbolId dest, const Tensor& source, Roi roi, std::int64_t length,
                               Coord stride, CopyOptions options = {});
  // Runs an exported function on every PE. It is complete when all have unblocked their streams.
  TaskHandle launch(std::string_view name, const std::vector<Argument>& arguments = {},
                    LaunchOptions options = {});

  void task_wait(TaskHandle task);
  // Polling takes a cycle, or the cost of a call, so that a loop around it lets time pass.
  [[nodiscard]] bool is_task_done(TaskHandle task);
  // The host does something else.
  void sleep(Seconds duration);
  // The same, but the time counts as the wafer's.
  void let_wafer_run(Cycles cycles) { spend(cycles, kWaferWork); }

  // The debugger's view of a PE's memory, which takes no time.
  [[nodiscard]] std::span<const std::byte> read_symbol(Coord pe, SymbolId symbol) const;

  [[nodiscard]] const Config& config() const;
  [[nodiscard]] Roi whole_rectangle() const;
  [[nodiscard]] Cycles now() const;
  [[nodiscard]] std::int64_t commands_issued() const { return std::ssize(commands_); }
  // Null if all commands have completed.
  [[nodiscard]] const Command* oldest_pending() const;
  // When the driver last began to wait for the wafer.
  [[nodiscard]] Cycles waiting_since() const { return waiting_since_; }
  // Every command so far, as of cycle `end`.
  [[nodiscard]] std::vector<CommandRecord> records(Cycles end) const;
  [[nodiscard]] std::vector<PhaseShare> phases(Cycles end) const;

 private:
  enum class Stage : std::uint8_t { kCreated, kLoaded, kRunning, kStopped };
  struct Issued {
    Command command;
    CommandRecord record;
  };
  struct CopyCall {
    std::string_view name;
    CommandKind kind;
    Broadcast broadcast = Broadcast::kNone;
    Coord stride{1, 1};
  };

  void expect(Stage stage, std::string_view call) const;
  TaskHandle copy(const CopyCall& call, Endpoint endpoint, const Tensor& tensor, Roi roi,
                  std::int64_t length, CopyOptions options);
  TaskHandle issue(Command command, Bytes bytes, bool nonblock);
  Issued& find(TaskHandle task, std::string_view call);
  [[nodiscard]] bool returns_early(CommandKind kind) const;
  [[nodiscard]] Cycles heard_at(const Command& command) const;
  void spend(Cycles cycles, Cause cause);

  Wafer& wafer_;
  Stage stage_ = Stage::kCreated;
  std::deque<Issued> commands_;
  Cycles waiting_since_;
  // PEs go on reading these after the copy.
  std::vector<Tensor> shared_;
};

}  // namespace wafersim
