#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "host/tlm/bridge.hpp"
#include "tests/child_process.hpp"
#include "tests/rig.hpp"

namespace wafersim {
namespace {

class Initiator final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Initiator);
  Initiator(const sc_core::sc_module_name& name, std::function<void(Initiator&)> script)
      : sc_module(name), script_(std::move(script)) {
    SC_THREAD(follow_script);
  }

  tlm::tlm_response_status send(tlm::tlm_command command, std::uint64_t address,
                                std::span<Word> words, sc_core::sc_time delay = {}) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
    payload.set_data_length(static_cast<unsigned>(words.size_bytes()));
    payload.set_streaming_width(payload.get_data_length());
    if (!byte_enables.empty()) {
      payload.set_byte_enable_ptr(byte_enables.data());
      payload.set_byte_enable_length(static_cast<unsigned>(byte_enables.size()));
    }
    socket->b_transport(payload, delay);
    return payload.get_response_status();
  }

  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};
  std::vector<unsigned char> byte_enables;
  bool finished = false;

 private:
  void follow_script() {
    script_(*this);
    finished = true;
  }

  std::function<void(Initiator&)> script_;
};

// Two PEs of three words each.
class Bridge : public testing::Test {
 protected:
  static constexpr std::uint64_t kData = 0x100;
  static constexpr Roi kBoth{{0, 0}, {2, 1}};

  void SetUp() override {
    Wafer& wafer = rig_.build(kBoth.size);
    Program& program = wafer.add_program();
    program.export_array("data", program.allocate<Word>("data", 3));
    program.export_function("go", [](Pe& pe) {
      pe.unblock_cmd_stream();
      return Task{};
    });
    for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
  }

  TlmBridge& make_bridge() {
    bridge_.emplace("bridge", rig_.wafer()).map_array(kData, "data", kBoth, 3);
    return *bridge_;
  }

  void play(std::function<void(Initiator&)> script) {
    Initiator initiator("initiator", std::move(script));
    initiator.socket.bind(bridge_->socket);
    sc_core::sc_start();
    EXPECT_TRUE(initiator.finished);
  }

  Rig rig_{"cs2"};
  std::optional<TlmBridge> bridge_;
};

TEST_F(Bridge, TransactionsTakeAsLongAsTheRuntimesCallsFromTheNextWholeCycle) {
  const std::string direct = in_child_process([&] {
    const RunOutcome outcome = rig_.run_host([](Runtime& runtime) {
      const Tensor data(6);
      runtime.let_wafer_run(1_cycles);
      runtime.memcpy_h2d(runtime.get_id("data"), data, kBoth, 3);
      runtime.launch("go");
      runtime.memcpy_d2h(data, runtime.get_id("data"), kBoth, 3);
    });
    return std::to_string(outcome.host.back().returned.value_or(kNever).count());
  });
  make_bridge().map_function(0, "go");
  play([&](Initiator& initiator) {
    std::vector<Word> sent = counting(6);
    std::vector<Word> received(6);
    initiator.send(tlm::TLM_WRITE_COMMAND, kData, sent, {100, sc_core::SC_PS});
    initiator.send(tlm::TLM_WRITE_COMMAND, 0, std::span{sent}.first(1));
    EXPECT_EQ(initiator.send(tlm::TLM_READ_COMMAND, kData, received), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(received, sent);
    EXPECT_EQ(std::to_string(rig_.wafer().clock().now().count()), direct);
  });
}

TEST_F(Bridge, ATransactionThatMatchesNoWindowGetsTheResponseForItsMistake) {
  make_bridge().map_function(0, "go");
  play([](Initiator& initiator) {
    std::vector<Word> word(1);
    const auto read = [&](std::uint64_t at) {
      return initiator.send(tlm::TLM_READ_COMMAND, at, word);
    };
    EXPECT_EQ(read(kData + 24), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(read(kData + 20), tlm::TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(read(kData), tlm::TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(read(0), tlm::TLM_COMMAND_ERROR_RESPONSE);
  });
}

TEST_F(Bridge, ByteEnablesAreRefused) {
  make_bridge();
  play([](Initiator& initiator) {
    std::vector<Word> words(6);
    initiator.byte_enables = {TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
    EXPECT_EQ(initiator.send(tlm::TLM_WRITE_COMMAND, kData, words),
              tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  });
}

TEST_F(Bridge, ACallThatTheRuntimeRefusesIsAnErrorWithItsReason) {
  make_bridge().map_array(0, "data", kBoth, 4);
  play([](Initiator& initiator) {
    std::vector<Word> words(8);
    EXPECT_EQ(initiator.send(tlm::TLM_WRITE_COMMAND, 0, words), tlm::TLM_GENERIC_ERROR_RESPONSE);
  });
  EXPECT_THAT(bridge_->last_error(), testing::HasSubstr("holds 3 elements"));
}

TEST_F(Bridge, WindowsMayTouchButNotOverlap) {
  TlmBridge& bridge = make_bridge();
  EXPECT_THROW(bridge.map_function(kData + 23, "go"), Fault);
  EXPECT_THROW(bridge.map_function(kData - 3, "go"), Fault);
  EXPECT_NO_THROW(bridge.map_function(kData + 24, "go"));
  EXPECT_NO_THROW(bridge.map_function(kData - 4, "go"));
}

TEST_F(Bridge, AWindowMayEndAtTheLastAddress) {
  constexpr std::uint64_t kLastWord = ~std::uint64_t{3};
  TlmBridge& bridge = make_bridge();
  bridge.map_function(kLastWord, "go");
  EXPECT_THROW(bridge.map_function(kLastWord - 1, "go"), Fault);
  play([](Initiator& initiator) {
    std::vector<Word> word(1);
    EXPECT_EQ(initiator.send(tlm::TLM_WRITE_COMMAND, kLastWord, word), tlm::TLM_OK_RESPONSE);
  });
}

// Each PE passes the words of one stream through a FIFO to the other.
class StreamBridge : public Bridge {
 protected:
  static constexpr Color kIn{5};
  static constexpr Color kOut{6};
  static constexpr std::uint64_t kInWindow = 0x1000;
  static constexpr std::uint64_t kOutWindow = 0x2000;
  static constexpr int kWords = 20;

  void SetUp() override {
    Wafer& wafer = rig_.build(kBoth.size);
    wafer.add_stream(CommandKind::kH2d, kIn);
    wafer.add_stream(CommandKind::kD2h, kOut);
    Program& program = wafer.add_program();
    const Fifo fifo = program.allocate_fifo(program.allocate<Word>("ring", kWords));
    program.bind_local_task(Rig::kMain, [fifo](Pe& pe) {
      pe.start({Op::kMov32, fifo, FabricIn{kIn, QueueId{2}, kWords}});
      pe.start({Op::kMov32, FabricOut{kOut, QueueId{3}, kWords}, fifo});
      return Task{};
    });
    program.activate(Rig::kMain);
    for_each_coord(wafer.size(), [&](Coord at) { wafer.load(at, program); });
    bridge_.emplace("bridge", wafer).map_stream(kInWindow, kIn, kBoth, kWords);
  }
};

TEST_F(StreamBridge, EachPeGetsItsOwnWordsAndStreamsThemBack) {
  bridge_->map_stream(kOutWindow, kOut, {{1, 0}, {1, 1}}, kWords);
  play([](Initiator& initiator) {
    std::vector<Word> sent = counting(2 * kWords);
    std::vector<Word> received(kWords);
    EXPECT_EQ(initiator.send(tlm::TLM_WRITE_COMMAND, kInWindow, sent), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(initiator.send(tlm::TLM_READ_COMMAND, kOutWindow, received), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(received, counting(kWords, kWords + 1));
  });
}

TEST_F(StreamBridge, ReadingAnInboundColorIsAnErrorWithItsReason) {
  play([](Initiator& initiator) {
    std::vector<Word> words = counting(2 * kWords);
    EXPECT_EQ(initiator.send(tlm::TLM_READ_COMMAND, kInWindow, words),
              tlm::TLM_GENERIC_ERROR_RESPONSE);
  });
  EXPECT_THAT(bridge_->last_error(), testing::HasSubstr("color 5 aside for streaming d2h"));
}

}  // namespace
}  // namespace wafersim
