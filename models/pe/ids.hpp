// The numbered resources of a PE.
#pragma once

#include <cstdint>

namespace wafersim {

// Data, local and control tasks share one space of 64 ids.
enum class TaskId : std::uint8_t {};
inline constexpr unsigned kTaskIds = 64;
// Serves the host's commands.
inline constexpr TaskId kCommandTask{27};
// Calls the handlers of torn-down colors.
inline constexpr TaskId kTeardownTask{29};
// Named by control wavelets that run no task.
inline constexpr TaskId kNoTask{31};

// Input and output queues are numbered apart.
enum class QueueId : std::uint8_t {};

enum class MicrothreadId : std::uint8_t {};
inline constexpr unsigned kMicrothreads = 8;

// Who gets the datapath first. The main thread stands between medium and low.
enum class Priority : std::uint8_t { kLow, kMain, kMedium, kHigh };

enum class ArrayId : std::uint16_t {};
enum class FifoId : std::uint8_t {};

}  // namespace wafersim
