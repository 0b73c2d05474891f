// The host's side of a wafer as a TLM-2.0 target, for a SystemC platform that calls sc_start()
// itself. Each window of its address space stands for one call of the host runtime.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <systemc>
#include <tlm>
#include <vector>

#include "host/runtime.hpp"

namespace wafersim {

class TlmBridge final : public sc_core::sc_module {
 public:
  // The wafer's layout must be complete before the first map call.
  TlmBridge(const sc_core::sc_module_name& name, Wafer& wafer);

  // Each throws Fault for a name that no program exports, or a window that overlaps another.
  //
  // A write copies `length` words to each PE of the region, and a read copies them back. The words
  // are in row-major order.
  void map_array(std::uint64_t address, std::string_view name, Roi roi, std::int64_t length);
  // The same for streaming copies.
  void map_stream(std::uint64_t address, Color color, Roi roi, std::int64_t length);
  // A write launches the function, with one word for each parameter, or any one word for none.
  void map_function(std::uint64_t address, const std::string& name,
                    const std::vector<ScalarType>& parameters = {});

  // Why the last TLM_GENERIC_ERROR_RESPONSE was given.
  [[nodiscard]] const std::string& last_error() const { return last_error_; }

  // A transaction covers one whole window, and takes as long as the runtime's blocking call.
  // Transactions are served one at a time.
  tlm_utils::simple_target_socket<TlmBridge> socket{"socket"};

 private:
  struct Window {
    std::int64_t words = 0;
    std::function<void(const Tensor&)> write;
    // Empty if the window cannot be read.
    std::function<void(const Tensor&)> read;

    [[nodiscard]] std::uint64_t bytes() const {
      return static_cast<std::uint64_t>(words) * sizeof(Word);
    }
  };

  void start_of_simulation() override;
  void map_copy(std::uint64_t address, Endpoint endpoint, Roi roi, std::int64_t length);
  void add_window(std::uint64_t address, Window window);
  // The window that shares a byte with these, if any.
  [[nodiscard]] const std::pair<const std::uint64_t, Window>* window_at(std::uint64_t address,
                                                                        std::uint64_t bytes) const;
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_response_status serve(tlm::tlm_generic_payload& payload);

  Wafer& wafer_;
  Runtime runtime_;
  std::map<std::uint64_t, Window> windows_;
  sc_core::sc_mutex busy_{"busy"};
  std::string last_error_;
};

}  // namespace wafersim
