#include "models/pe/program.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wafersim {
namespace {

constexpr unsigned kLastLocalTask = 30;

// Host I/O takes 21 to 23, 27, 28, 30 and 33 to 37; 29 is teardown and 31 means no task.
constexpr bool is_reserved_task(unsigned id) {
  return (id >= 21 && id <= 23) || (id >= 27 && id <= 31) || (id >= 33 && id <= 37);
}

}  // namespace

SymbolId SymbolTable::intern(const std::string& name) {
  if (const auto known = find(name)) {
    return *known;
  }
  names_.push_back(name);
  return static_cast<SymbolId>(names_.size() - 1);
}

std::optional<SymbolId> SymbolTable::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? std::nullopt
                               : std::optional{static_cast<SymbolId>(found - names_.begin())};
}

ArrayRef Program::allocate_bytes(std::string name, std::int64_t bytes, int alignment) {
  const std::int64_t address = ceil_div(end_, alignment) * alignment;
  end_ = address + bytes;
  // An array past the end of memory is never used, because the program cannot be loaded.
  const bool fits = Bytes{end_} <= config_.pe.memory;
  const ArrayRef array{.id = static_cast<ArrayId>(arrays_.size()),
                       .address = static_cast<std::int32_t>(fits ? address : 0),
                       .bytes = static_cast<std::int32_t>(fits ? bytes : 0)};
  if (!fits) {
    object(fmt::format("array {} of {} bytes ends at byte {}, but a PE has {} (pe.memory)", name,
                       bytes, end_, config_.pe.memory.count()));
  }
  const auto words = static_cast<std::size_t>(ceil_div(array.bytes, kWordBytes));
  arrays_.push_back({array, std::move(name), std::vector<Word>(words)});
  return array;
}

const Program::ArrayInfo* Program::array_at(std::int32_t address) const {
  const auto found = std::ranges::find_if(arrays_, [&](const ArrayInfo& array) {
    return address >= array.address && address < array.address + array.bytes;
  });
  return found != arrays_.end() ? &*found : nullptr;
}

void Program::bind(TaskId id, TaskKind kind, WaveletTask body) {
  if (number(id) >= kTaskIds) {
    object(fmt::format("task id {} does not exist; the last is {}", number(id), kTaskIds - 1));
  } else if (is_reserved_task(number(id))) {
    object(fmt::format("task id {} is reserved; programs cannot use 21-23, 27-31 or 33-37",
                       number(id)));
  } else if (task(id).kind != TaskKind::kUnbound) {
    object(fmt::format("task id {} is bound twice", number(id)));
  } else {
    tasks_[number(id)] = {.kind = kind, .body = std::move(body)};
    bound_ |= bit(number(id));
  }
}

void Program::check_local(TaskId id) {
  if (static_cast<int>(id) < config_.pe.first_local_task || number(id) > kLastLocalTask) {
    object(
        fmt::format("task id {} cannot be a local task; this machine has {} to {} "
                    "(pe.first_local_task)",
                    number(id), config_.pe.first_local_task, kLastLocalTask));
  }
}

TaskId Program::bind_data_task(Color color, std::optional<QueueId> queue, WaveletTask body) {
  const bool by_queue = config_.pe.data_tasks == DataTaskBinding::kQueue;
  if (by_queue && !queue) {
    object(
        fmt::format("the data task of color {} names no input queue, which this machine needs "
                    "(pe.data_tasks)",
                    number(color)));
  }
  const auto id = static_cast<TaskId>(by_queue ? number(queue.value_or(QueueId{})) : number(color));
  bind(id, TaskKind::kData, std::move(body));
  inputs_.push_back({color, queue});
  return id;
}

void Program::bind_control_task(TaskId id, WaveletTask body) {
  bind(id, TaskKind::kControl, std::move(body));
}

Program::Export& Program::add_export(const std::string& name) {
  const unsigned id = number(symbols_.intern(name));
  exports_.resize(std::max<std::size_t>(exports_.size(), id + 1));
  if (exports_[id]) {
    object(fmt::format("symbol {} is exported twice", name));
  }
  return exports_[id].emplace();
}

void Program::export_array(const std::string& name, ArrayRef array, Access access) {
  Export& exported = add_export(name);
  exported.array = array;
  exported.access = access;
}

void Program::export_function(const std::string& name, LocalTask body) {
  export_function(name, {},
                  [body = std::move(body)](Pe& pe, std::span<const Word>) { return body(pe); });
}

void Program::export_function(const std::string& name, std::vector<ScalarType> parameters,
                              HostFunction body) {
  constexpr std::size_t kMostParameters = 15;
  if (parameters.size() > kMostParameters) {
    object(fmt::format("function {} has {} parameters; the host can pass {}", name,
                       parameters.size(), kMostParameters));
  }
  Export& exported = add_export(name);
  exported.function = std::move(body);
  exported.parameters = std::move(parameters);
}

const Program::Export* Program::find_export(SymbolId id) const {
  return number(id) < exports_.size() && exports_[number(id)] ? &*exports_[number(id)] : nullptr;
}

void Program::object(std::string objection) {
  if (!objection_) {
    objection_ = std::move(objection);
  }
}

}  // namespace wafersim
