#include "host/tlm/bridge.hpp"

#include <fmt/core.h>

#include <cstring>
#include <mutex>

#include "base/errors.hpp"
#include "host/command_checks.hpp"
#include "models/wafer.hpp"

namespace wafersim {

TlmBridge::TlmBridge(const sc_core::sc_module_name& name, Wafer& wafer)
    : sc_module(name), wafer_(wafer), runtime_(wafer) {
  socket.register_b_transport(this, &TlmBridge::b_transport);
}

void TlmBridge::start_of_simulation() {
  wafer_.start();
  runtime_.load();
  runtime_.run();
}

void TlmBridge::map_array(std::uint64_t address, std::string_view name, Roi roi,
                          std::int64_t length) {
  map_copy(address, runtime_.get_id(name), roi, length);
}

void TlmBridge::map_stream(std::uint64_t address, Color color, Roi roi, std::int64_t length) {
  map_copy(address, color, roi, length);
}

void TlmBridge::map_copy(std::uint64_t address, Endpoint endpoint, Roi roi, std::int64_t length) {
  check_region(wafer_, name(), roi, {1, 1});
  if (length < 1) {
    throw Fault(fmt::format("{}: a window needs at least one word for each PE", name()));
  }
  add_window(
      address,
      {.words = roi.size.area() * length,
       .write = [=, this](const Tensor& data) { runtime_.memcpy_h2d(endpoint, data, roi, length); },
       .read = [=,
                this](const Tensor& data) { runtime_.memcpy_d2h(data, endpoint, roi, length); }});
}

void TlmBridge::map_function(std::uint64_t address, const std::string& name,
                             const std::vector<ScalarType>& parameters) {
  const auto launch = [this, symbol = runtime_.get_id(name), parameters](const Tensor& data) {
    std::vector<Argument> arguments;
    arguments.reserve(parameters.size());
    for (const ScalarType type : parameters) {
      arguments.emplace_back(type, data[std::ssize(arguments)]);
    }
    runtime_.launch(wafer_.symbols().name(symbol), arguments);
  };
  add_window(
      address,
      {.words = std::max<std::int64_t>(std::ssize(parameters), 1), .write = launch, .read = {}});
}

void TlmBridge::add_window(std::uint64_t address, Window window) {
  if (const auto* other = window_at(address, window.bytes())) {
    throw Fault(fmt::format("{}: the window at {:#x} overlaps the one at {:#x}", name(), address,
                            other->first));
  }
  windows_.emplace(address, std::move(window));
}

const std::pair<const std::uint64_t, TlmBridge::Window>* TlmBridge::window_at(
    std::uint64_t address, std::uint64_t bytes) const {
  // Last bytes are compared, since the byte after a window may lie beyond the address space.
  const auto after = windows_.upper_bound(address + (bytes - 1));
  if (after == windows_.begin()) {
    return nullptr;
  }
  const auto& last = *std::prev(after);
  return last.first + (last.second.bytes() - 1) >= address ? &last : nullptr;
}

void TlmBridge::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  const std::scoped_lock lock(busy_);
  // The host acts at the start of a cycle.
  if (Clock& clock = wafer_.clock(); clock.start_of(clock.now()) != sc_core::sc_time_stamp()) {
    clock.wait_until(clock.now() + 1_cycles);
  }
  try {
    payload.set_response_status(serve(payload));
  } catch (const Fault& fault) {
    last_error_ = fault.what();
    payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  }
}

tlm::tlm_response_status TlmBridge::serve(tlm::tlm_generic_payload& payload) {
  const auto* found = window_at(payload.get_address(), 1);
  if (found == nullptr) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  const auto& [address, window] = *found;
  if (payload.get_address() != address || payload.get_data_length() != window.bytes() ||
      payload.get_streaming_width() < window.bytes()) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr() != nullptr) {
    return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  }
  if (payload.is_read() && !window.read) {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  const Tensor data(window.words);
  if (payload.is_write()) {
    std::memcpy(data.words().data(), payload.get_data_ptr(), window.bytes());
    window.write(data);
  } else if (payload.is_read()) {
    window.read(data);
    std::memcpy(payload.get_data_ptr(), data.words().data(), window.bytes());
  }
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace wafersim
