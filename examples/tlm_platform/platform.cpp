// A processor writes a vector to 4 x 2 PEs, has them add a number to it, and reads it back.
#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>
#include <numeric>
#include <span>
#include <systemc>
#include <vector>

#include "host/tlm/bridge.hpp"
#include "models/wafer.hpp"
#include "study/scenario.hpp"

namespace wafersim {
namespace {

constexpr Size kRectangle{4, 2};
constexpr int kWordsPerPe = 16;
constexpr std::uint64_t kAddAddress = 0x0;
constexpr std::uint64_t kDataAddress = 0x1000;

class Processor final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Processor);
  explicit Processor(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(work); }

  tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
  bool succeeded = false;

 private:
  void work() {
    std::vector<Word> data(kRectangle.area() * kWordsPerPe);
    std::iota(data.begin(), data.end(), 0);
    Word addend = 1000;
    std::vector<Word> expected(data.size());
    std::iota(expected.begin(), expected.end(), addend);

    transport(tlm::TLM_WRITE_COMMAND, kDataAddress, data);
    transport(tlm::TLM_WRITE_COMMAND, kAddAddress, {&addend, 1});
    transport(tlm::TLM_READ_COMMAND, kDataAddress, data);
    succeeded = data == expected;
    std::cout << "the sums are " << (succeeded ? "right" : "wrong") << " at "
              << sc_core::sc_time_stamp().to_seconds() * 1e6 << " us\n";
  }

  void transport(tlm::tlm_command command, std::uint64_t address, std::span<Word> words) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
    payload.set_data_length(static_cast<unsigned>(words.size_bytes()));
    payload.set_streaming_width(payload.get_data_length());
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) {
      SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    }
  }
};

void load_adder(Wafer& wafer) {
  Program& program = wafer.add_program();
  const auto data = program.allocate<Word>("data", kWordsPerPe);
  program.export_array("data", data);
  program.export_function("add", {ScalarType::kU32},
                          [data](Pe& pe, std::span<const Word> arguments) {
                            for (int i = 0; i < kWordsPerPe; ++i) {
                              pe.store(data, i, pe.load(data, i) + arguments[0]);
                              pe.charge(pe.costs().integer_op + pe.costs().loop);
                            }
                            pe.unblock_cmd_stream();
                            return Task{};
                          });
  for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
}

bool run_platform() {
  const Config config = preset_config("cs2");
  // A wafer is left to the end of the process.
  static auto* const wafer = new Wafer("wse", config, place(config, kRectangle));
  load_adder(*wafer);

  TlmBridge bridge("bridge", *wafer);
  bridge.map_array(kDataAddress, "data", {{0, 0}, kRectangle}, kWordsPerPe);
  bridge.map_function(kAddAddress, "add", {ScalarType::kU32});
  Processor processor("processor");
  processor.socket.bind(bridge.socket);

  sc_core::sc_start();
  if (wafer->fault()) {
    std::rethrow_exception(wafer->fault());
  }
  return processor.succeeded;
}

}  // namespace
}  // namespace wafersim

int sc_main(int /*argc*/, char** /*argv*/) { return wafersim::run_platform() ? 0 : 1; }
