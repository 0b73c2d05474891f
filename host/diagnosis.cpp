#include "host/diagnosis.hpp"

#include <fmt/core.h>

#include "models/wafer.hpp"

namespace wafersim {

std::string diagnose_hang(Wafer& wafer, const Runtime& runtime) {
  const Command& command = *runtime.awaited();
  std::string text =
      fmt::format("the host waits for command {} ({})", command.sequence, name_of(command.kind));
  constexpr int kMostLines = 20;
  int lines = 0;
  for_each_coord(wafer.size(), [&](Coord at) {
    const Datapath& datapath = wafer.pe(at).datapath();
    for (const unsigned index : EachBit{datapath.live()}) {
      const Thread& thread = *datapath.thread(index);
      const Streams& streams = thread.streams();
      if (++lines <= kMostLines) {
        text += fmt::format(
            "\nPE ({}, {}): {} on color {} has done {} of {} elements", at.x, at.y,
            thread.operation().info().name,
            number(streams.inputs[0] != nullptr ? streams.inputs[0]->color : streams.out.color),
            thread.done(), thread.operation().length());
      }
    }
  });
  return text;
}

}  // namespace wafersim
