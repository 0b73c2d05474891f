#include "host/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "host/command_checks.hpp"
#include "models/wafer.hpp"

namespace wafersim {

const Config& Runtime::config() const { return wafer_.config(); }

Roi Runtime::whole_rectangle() const { return {.origin = {}, .size = wafer_.size()}; }

Cycles Runtime::now() const { return wafer_.clock().now(); }

void Runtime::expect(Stage stage, std::string_view call) const {
  constexpr std::array kWhen{"before load", "between load and run", "between run and stop",
                             "after stop"};
  if (stage_ != stage) {
    throw Fault(fmt::format("{} is called {}, but belongs {}", call, kWhen[number(stage_)],
                            kWhen[number(stage)]));
  }
}

void Runtime::load() {
  expect(Stage::kCreated, "load");
  stage_ = Stage::kLoaded;
}

void Runtime::run() {
  expect(Stage::kLoaded, "run");
  stage_ = Stage::kRunning;
}

void Runtime::stop() {
  expect(Stage::kRunning, "stop");
  for (std::size_t task = 0; task < commands_.size(); ++task) {
    task_wait(static_cast<TaskHandle>(task));
  }
  stage_ = Stage::kStopped;
}

SymbolId Runtime::get_id(std::string_view name) const {
  if (const auto id = wafer_.symbols().find(name)) {
    return *id;
  }
  throw Fault(fmt::format("no program exports {}; the exports are: {}", name,
                          fmt::join(wafer_.symbols().names(), ", ")));
}

TaskHandle Runtime::memcpy_h2d(Endpoint dest, const Tensor& source, Roi roi, std::int64_t length,
                               CopyOptions options) {
  return copy({"memcpy_h2d", CommandKind::kH2d}, dest, source, roi, length, options);
}

TaskHandle Runtime::memcpy_d2h(const Tensor& dest, Endpoint source, Roi roi, std::int64_t length,
                               CopyOptions options) {
  return copy({"memcpy_d2h", CommandKind::kD2h}, source, dest, roi, length, options);
}

TaskHandle Runtime::memcpy_h2d_rowbcast(SymbolId dest, const Tensor& source, Roi roi,
                                        std::int64_t length, CopyOptions options) {
  return copy({"memcpy_h2d_rowbcast", CommandKind::kH2d, Broadcast::kAlongRows}, dest, source, roi,
              length, options);
}

TaskHandle Runtime::memcpy_h2d_colbcast(SymbolId dest, const Tensor& source, Roi roi,
                                        std::int64_t length, CopyOptions options) {
  return copy({"memcpy_h2d_colbcast", CommandKind::kH2d, Broadcast::kAlongColumns}, dest, source,
              roi, length, options);
}

TaskHandle Runtime::memcpy_h2d_stride(SymbolId dest, const Tensor& source, Roi roi,
                                      std::int64_t length, Coord stride, CopyOptions options) {
  return copy({"memcpy_h2d_stride", CommandKind::kH2d, Broadcast::kNone, stride}, dest, source, roi,
              length, options);
}

TaskHandle Runtime::copy(const CopyCall& call, Endpoint endpoint, const Tensor& tensor, Roi roi,
                         std::int64_t length, CopyOptions options) {
  expect(Stage::kRunning, call.name);
  check_region(wafer_, call.name, roi, call.stride);
  const auto reached = [](int first, int extent, int stride) {
    return Axis{.first = first, .count = 1 + ((extent - 1) / stride), .stride = stride};
  };
  Command command;
  command.kind = call.kind;
  command.columns = reached(roi.origin.x, roi.size.width, call.stride.x);
  command.rows = reached(roi.origin.y, roi.size.height, call.stride.y);
  command.length = length;
  command.order = options.order;
  command.broadcast = call.broadcast;
  command.element_bytes = options.data_type == DataType::k16Bit ? 2 : kWordBytes;
  if (const Color* color = std::get_if<Color>(&endpoint)) {
    command.stream = *color;
  } else {
    command.symbol = std::get<SymbolId>(endpoint);
  }

  if (length < 1 || length > std::numeric_limits<std::int32_t>::max()) {
    throw Fault(fmt::format("{}: {} elements per PE is not from 1 to 2^31 - 1", call.name, length));
  }
  const TensorShape shape{
      .width = command.stream_columns(),
      .height = call.broadcast == Broadcast::kAlongColumns ? 1 : command.rows.count,
      .length = length};
  if (tensor.is_repeated() && call.kind == CommandKind::kD2h) {
    throw Fault(fmt::format("{}: a repeated tensor cannot be written to", call.name));
  }
  if (const std::int64_t needed = tensor.is_repeated() ? length : shape.size();
      tensor.size() != needed) {
    throw Fault(fmt::format("{}: the host array has {} slots, but {} x {} x {} elements need {}",
                            call.name, tensor.size(), shape.width, shape.height, length, needed));
  }
  check_copy(wafer_, call.name, command);

  // A driver may reuse its array once a blocking call has returned.
  const bool snapshot = !options.nonblock && returns_early(call.kind) && !tensor.is_repeated();
  command.host = (snapshot ? Tensor(tensor.words()) : tensor).view(shape, options.order);
  if (tensor.is_repeated()) {
    shared_.push_back(tensor);
  }
  return issue(std::move(command), Bytes{shape.size() * kWordBytes}, options.nonblock);
}

TaskHandle Runtime::launch(std::string_view name, const std::vector<Argument>& arguments,
                           LaunchOptions options) {
  expect(Stage::kRunning, "launch");
  Command command;
  command.columns.count = wafer_.size().width;
  command.rows.count = wafer_.size().height;
  command.symbol = get_id(name);
  check_launch(wafer_, command, arguments);
  for (const Argument& argument : arguments) {
    command.arguments.push_back(argument.bits);
  }
  return issue(std::move(command), Bytes{}, options.nonblock);
}

TaskHandle Runtime::issue(Command command, Bytes bytes, bool nonblock) {
  const auto task = static_cast<TaskHandle>(commands_.size());
  command.sequence = commands_issued();
  Issued& issued = commands_.emplace_back();
  issued.record.kind = command.kind;
  issued.record.bytes = bytes;
  issued.record.issued = now();
  issued.command = std::move(command);
  // Until it is submitted, nobody has finished it.
  issued.command.unfinished = 1;

  const HostConfig& host = config().host;
  const Clock& clock = wafer_.clock();
  Command& sent = issued.command;
  if (sent.kind == CommandKind::kLaunch) {
    spend(clock.cycles(host.call_overhead), {Phase::kHostCalls, "host.call_overhead"});
  } else {
    spend(clock.cycles(host.copy_overhead), {Phase::kHostCalls, "host.copy_overhead"});
  }
  if (sent.kind == CommandKind::kH2d) {
    spend(staging_time(config(), sent), {Phase::kStaging, "host.staging_rate"});
  }
  wafer_.host_link().submit(sent);
  if (!nonblock && returns_early(sent.kind)) {
    waiting_since_ = now();
    wafer_.host_link().await_send_buffer();
  } else if (!nonblock) {
    task_wait(task);
  }
  issued.record.returned = now();
  return task;
}

bool Runtime::returns_early(CommandKind kind) const {
  return config().host.blocking_returns == BlockingReturn::kBuffered && kind != CommandKind::kD2h;
}

const Command* Runtime::oldest_pending() const {
  const auto pending = std::ranges::find_if(
      commands_, [](const Issued& issued) { return issued.command.unfinished > 0; });
  return pending != commands_.end() ? &pending->command : nullptr;
}

void Runtime::spend(Cycles cycles, Cause cause) {
  wafer_.host_link().phases().add(cause, now(), now() + cycles);
  wafer_.clock().wait_until(now() + cycles);
}

Runtime::Issued& Runtime::find(TaskHandle task, std::string_view call) {
  expect(Stage::kRunning, call);
  if (static_cast<std::size_t>(task) >= commands_.size()) {
    throw Fault(fmt::format("{}: no command has this handle", call));
  }
  return commands_[static_cast<std::size_t>(task)];
}

void Runtime::task_wait(TaskHandle task) {
  const Command& command = find(task, "task_wait").command;
  HostLink& link = wafer_.host_link();
  waiting_since_ = now();
  while (command.unfinished > 0) {
    wafer_.clock().wait(link.completions().event());
  }
  const Cycles reply = heard_at(command);
  link.phases().add({Phase::kNetwork, "host.tcp_overhead"},
                    std::max(reply - link.reply_latency(), waiting_since_), reply);
  wafer_.clock().wait_until(reply);
}

// When the host learns that a finished command has finished.
Cycles Runtime::heard_at(const Command& command) const {
  return command.finished + wafer_.engine().answer_latency() + wafer_.host_link().reply_latency();
}

bool Runtime::is_task_done(TaskHandle task) {
  const Command& command = find(task, "is_task_done").command;
  spend(std::max(1_cycles, wafer_.clock().cycles(config().host.call_overhead)),
        {Phase::kHostCalls, "host.call_overhead"});
  return command.unfinished == 0 && heard_at(command) < now();
}

void Runtime::sleep(Seconds duration) {
  spend(wafer_.clock().cycles(duration), {Phase::kHostPause, "kernel"});
}

std::span<const std::byte> Runtime::read_symbol(Coord pe, SymbolId symbol) const {
  const PeCore& core = wafer_.pe(pe).core();
  const Program::Export* exported = core.program->find_export(symbol);
  if (exported == nullptr || !exported->array) {
    core.fault(fmt::format("{} is not an exported array", wafer_.symbols().name(symbol)));
  }
  return {core.memory.read(exported->array->id), static_cast<std::size_t>(exported->array->bytes)};
}

std::vector<PhaseShare> Runtime::phases(Cycles end) const {
  PhaseLog log = wafer_.host_link().phases();
  Cycles previous_end;
  for (const auto& [command, record] : commands_) {
    const Cycles start = std::max(command.dispatched, previous_end);
    previous_end = command.unfinished == 0 ? std::max(command.finished, previous_end) : kNever;
    log.add({Phase::kCommands, "pe.costs.command"}, start,
            std::min(start + config().pe.costs.command, previous_end));
    if (command.kind == CommandKind::kLaunch) {
      log.add(kWaferWork, start, previous_end);
    }
  }
  return log.split(end);
}

std::vector<CommandRecord> Runtime::records(Cycles end) const {
  std::vector<CommandRecord> records;
  for (const auto& [command, record] : commands_) {
    records.push_back(record);
    if (command.unfinished == 0 && command.finished <= end) {
      records.back().completed = command.finished;
    }
  }
  return records;
}

}  // namespace wafersim
