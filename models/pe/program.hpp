// What a compiler would make of one PE's source: its memory layout, its tasks and its exports. Any
// number of PEs can run the same program.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/config.hpp"
#include "models/io/command.hpp"
#include "models/pe/descriptor.hpp"
#include "models/pe/task.hpp"

namespace wafersim {

class Pe;

using LocalTask = std::function<Task(Pe&)>;
// A data task gets the wavelet's word, and a control task its 16-bit argument.
using WaveletTask = std::function<Task(Pe&, Word)>;
using HostFunction = std::function<Task(Pe&, std::span<const Word>)>;

enum class ScalarType : std::uint8_t { kI16, kU16, kF16, kI32, kU32, kF32 };
enum class Access : std::uint8_t { kReadOnly, kReadWrite };

// The names that programs export, which the host knows by number.
class SymbolTable {
 public:
  SymbolId intern(const std::string& name);
  [[nodiscard]] std::optional<SymbolId> find(std::string_view name) const;
  [[nodiscard]] std::span<const std::string> names() const { return names_; }
  [[nodiscard]] const std::string& name(SymbolId id) const { return names_.at(number(id)); }

 private:
  std::vector<std::string> names_;
};

class Program {
 public:
  struct ArrayInfo : ArrayRef {
    std::string name;
    // What every PE holds until it writes the array.
    std::vector<Word> initial;
  };
  enum class TaskKind : std::uint8_t { kUnbound, kLocal, kData, kControl };
  struct TaskInfo {
    TaskKind kind = TaskKind::kUnbound;
    WaveletTask body;
  };
  struct DataTaskInfo {
    Color color;
    std::optional<QueueId> queue;
  };
  struct FifoInfo {
    ArrayRef storage;
    int element_bytes = 0;
    // Activated when a push ends a wait for data, or a pop ends a wait for room.
    std::optional<TaskId> on_push;
    std::optional<TaskId> on_pop;
  };
  struct Export {
    std::optional<ArrayRef> array;
    Access access = Access::kReadWrite;
    HostFunction function;
    std::vector<ScalarType> parameters;
  };

  Program(const Config& config, SymbolTable& symbols) : config_(config), symbols_(symbols) {}

  // An array of zeros.
  template <class T>
  Array<T> allocate(std::string name, std::int64_t count, int alignment = sizeof(T)) {
    return {allocate_bytes(std::move(name), count * Array<T>::kElementBytes, alignment)};
  }
  // What every PE finds in the array until it writes there.
  template <class T>
  [[nodiscard]] std::span<T> initial(Array<T> array) {
    return {reinterpret_cast<T*>(arrays_[number(array.id)].initial.data()),
            static_cast<std::size_t>(array.size())};
  }
  template <class T>
  Fifo allocate_fifo(Array<T> storage, std::optional<TaskId> on_push = {},
                     std::optional<TaskId> on_pop = {}) {
    fifos_.push_back({storage, Array<T>::kElementBytes, on_push, on_pop});
    return {static_cast<FifoId>(fifos_.size() - 1)};
  }

  template <std::invocable<Pe&> Body = LocalTask>
  void bind_local_task(TaskId id, Body body) {
    check_local(id);
    bind(id, TaskKind::kLocal,
         [body = std::move(body)](Pe& pe, Word) mutable -> Task { return body(pe); });
  }
  // Runs once for each wavelet of `color`. Where data tasks belong to queues, `queue` is required.
  // Returns the id by which to block it.
  TaskId bind_data_task(Color color, std::optional<QueueId> queue, WaveletTask body);
  void bind_control_task(TaskId id, WaveletTask body);
  void bind_input_queue(QueueId queue, Color color) { inputs_.push_back({color, queue}); }
  void on_teardown(Color color, LocalTask handler) {
    teardown_handlers_[color] = std::move(handler);
  }

  // The state of a task when the PE starts. Bound ids start unblocked, and all others blocked.
  void activate(TaskId id) { activated_ |= bit(number(id)); }
  void block(TaskId id) { blocked_ |= bit(number(id)); }
  void unblock(TaskId id) { unblocked_ |= bit(number(id)); }
  void set_high_priority(TaskId id) { high_priority_ |= bit(number(id)); }

  void export_array(const std::string& name, ArrayRef array, Access access = Access::kReadWrite);
  void export_function(const std::string& name, LocalTask body);
  void export_function(const std::string& name, std::vector<ScalarType> parameters,
                       HostFunction body);

  // The first rule of the machine that the program breaks, if any.
  [[nodiscard]] const std::optional<std::string>& objection() const { return objection_; }
  [[nodiscard]] Bytes memory_used() const { return Bytes{end_}; }
  [[nodiscard]] std::span<const ArrayInfo> arrays() const { return arrays_; }
  [[nodiscard]] const ArrayInfo& array(ArrayId id) const { return arrays_[number(id)]; }
  // The array that holds a byte address, or null.
  [[nodiscard]] const ArrayInfo* array_at(std::int32_t address) const;
  [[nodiscard]] std::span<const FifoInfo> fifos() const { return fifos_; }
  [[nodiscard]] const TaskInfo& task(TaskId id) const { return tasks_[number(id)]; }
  [[nodiscard, gnu::always_inline]] bool is_local(TaskId id) const {
    return number(id) < kTaskIds && task(id).kind == TaskKind::kLocal;
  }
  [[nodiscard]] std::span<const DataTaskInfo> inputs() const { return inputs_; }
  [[nodiscard]] const std::map<Color, LocalTask>& teardown_handlers() const {
    return teardown_handlers_;
  }
  // Null if the program does not export it.
  [[nodiscard]] const Export* find_export(SymbolId id) const;
  [[nodiscard]] Bits activated() const { return activated_; }
  [[nodiscard]] Bits blocked() const { return blocked_ | ~(bound_ | unblocked_); }
  [[nodiscard]] Bits high_priority() const { return high_priority_; }

 private:
  ArrayRef allocate_bytes(std::string name, std::int64_t bytes, int alignment);
  void check_local(TaskId id);
  void bind(TaskId id, TaskKind kind, WaveletTask body);
  Export& add_export(const std::string& name);
  void object(std::string objection);

  const Config& config_;
  SymbolTable& symbols_;
  std::vector<ArrayInfo> arrays_;
  std::int64_t end_ = 0;
  std::vector<FifoInfo> fifos_;
  std::array<TaskInfo, kTaskIds> tasks_;
  std::vector<DataTaskInfo> inputs_;
  std::map<Color, LocalTask> teardown_handlers_;
  std::vector<std::optional<Export>> exports_;
  Bits bound_ = 0;
  Bits activated_ = 0;
  Bits blocked_ = 0;
  Bits unblocked_ = 0;
  Bits high_priority_ = 0;
  std::optional<std::string> objection_;
};

}  // namespace wafersim
