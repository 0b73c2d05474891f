#include "models/pe/host_agent.hpp"

#include <algorithm>

namespace wafersim {
namespace {

// Has a loop of its own for each size of element.
template <class Visit>
void for_each_element(std::int64_t first, std::int64_t end, int bytes, Visit visit) {
  const auto loop = [&](auto size) {
#pragma GCC unroll 8
    for (std::int64_t k = first; k < end; ++k) {
      visit(k, size);
    }
  };
  bytes == kWordBytes ? loop(std::integral_constant<int, kWordBytes>{})
                      : loop(std::integral_constant<int, 2>{});
}

}  // namespace

const Command& HostAgent::take_command() {
  job_ = row_.next_job(core_.at.x, cursor_);
  ++cursor_;
  promise_ = Promise::kNone;
  leg_ = Leg::kNone;
  return *job_->command;
}

void HostAgent::end_launch() {
  if (job_ != nullptr && job_->command->kind == CommandKind::kLaunch) {
    row_.finish(*std::exchange(job_, nullptr), std::max(core_.main_free, core_.now() + 1_cycles));
  }
}

void HostAgent::make(Promise promise) {
  if (job_ != nullptr && job_->command->kind == CommandKind::kLaunch && promise > promise_ &&
      promise_ != Promise::kOwnLinks) {
    row_.note_promise(*job_, std::exchange(promise_, promise), promise);
  }
}

void HostAgent::promise_legs() {
  make(Promise::kOwnLinks);
  if (job_ != nullptr && promise_ == Promise::kOwnLinks) {
    leg_ = std::max(leg_, Leg::kRow);
  }
}

void HostAgent::begin_copy() {
  copying_ = true;
  word_now_ = false;
  column_ = copy().columns.before(core_.at.x);
  done_ = 0;
  watched_ = -1;
  answered_ = core_.main_free;
  row_.answer(*job_, answered_);
}

void HostAgent::catch_up(Cycles now, bool will_step) {
  if (!copy().stream) {
    const std::int64_t end = row_.words_before(*job_, column_, now + 1_cycles);
    word_now_ = will_step && end > done_ && row_.word_time(*job_, column_, end - 1) == now;
    if (core_.engine.instruments && end > done_) [[unlikely]] {
      core_.engine.instruments->meter(core_.at).busy_within(
          &PeCycles::waiting, Cycles{end - done_ - (word_now_ ? 1 : 0)});
    }
    move_words(end);
  }
}

Cycles HostAgent::stream_room(Cycles now, const Ramp& ramp) const {
  InputQueue* input = ramp.find_input(*copy().stream);
  return input != nullptr ? input->room(now, {core_.id, kMainThreadBit}) : kNever;
}

bool HostAgent::queue_streamed_word(Cycles now, const Ramp& ramp) {
  if (row_.word_time(*job_, column_, done_) > now || stream_room(now, ramp) > now) {
    return false;
  }
  const auto word = Wavelet::data(*copy().host.at(column_, job_->row, done_));
  ramp.find_input(*copy().stream)->push(core_.engine.wheel, word, now + 1_cycles);
  row_.credit(*job_, column_, done_++);
  core_.engine.note_movement(now);
  return true;
}

bool HostAgent::step(Cycles now, const Ramp& ramp) {
  if (copy().stream && !streams_in()) {
    // The row takes streamed output straight from the outlet.
    if (row_.word_time(*job_, column_, copy().length - 1) <= now) {
      end_copy(now);
    }
    return false;
  }
  if (!(streams_in() ? queue_streamed_word(now, ramp) : word_now_)) {
    return false;
  }
  core_.delay_main(now, 1_cycles);
  core_.note_busy(&PeCycles::waiting, 1_cycles);
  if (done_ == copy().length) {
    end_copy(now);
  }
  return true;
}

Cycles HostAgent::next_look(Cycles now, const Ramp& ramp, Cycles datapath_free) {
  const bool computes =
      std::max(core_.main_free, datapath_free) > std::max(now + 1_cycles, answered_);
  const bool every_word =
      copy().stream ? streams_in() : computes || !core_.engine.config.engine.trains;
  const std::int64_t word = every_word ? done_ : copy().length - 1;
  const Cycles time = row_.word_time(*job_, column_, word);
  if (time == kNever && std::exchange(watched_, word) != word) {
    row_.wake_at_word(*job_, column_, word);
  }
  return streams_in() && time != kNever ? std::max(time, stream_room(now, ramp)) : time;
}

void HostAgent::move_words(std::int64_t end) {
  if (end <= done_) {
    return;
  }
  const Command& command = copy();
  const ArrayRef array = *core_.program->find_export(command.symbol)->array;
  const int bytes = command.element_bytes;
  const std::int64_t stride = command.host.element_stride;
  Word* const host = command.host.at(column_, job_->row, 0);
  const std::int64_t first = std::exchange(done_, end);
  if (command.kind == CommandKind::kD2h) {
    const std::byte* memory = core_.memory.read(array.id);
    for_each_element(first, end, bytes, [=](std::int64_t k, int size) {
      host[k * stride] = load_element(memory + (k * size), size);
    });
    return;
  }
  const bool fills_array = first == 0 && end * bytes == array.bytes;
  if (fills_array && command.host.immutable && bytes == kWordBytes) {
    core_.memory.share(array.id, host);
    return;
  }
  std::byte* memory = fills_array ? core_.memory.overwrite(array.id) : core_.memory.write(array.id);
  for_each_element(first, end, bytes, [=](std::int64_t k, int size) {
    store_element(memory + (k * size), size, host[k * stride]);
  });
}

void HostAgent::trace(Cycles end) const {
  const bool inbound = copy().kind == CommandKind::kH2d;
  core_.engine.instruments->record(
      OperationSpan{.at = core_.at,
                    .microthread = MicrothreadId{0},
                    .name = name_of(copy().kind),
                    .receives = inbound ? std::optional{kH2dColor} : std::nullopt,
                    .sends = inbound ? std::nullopt : std::optional{kD2hColor},
                    .elements = done_,
                    .start = std::min(answered_, end),
                    .end = end});
}

void HostAgent::end_copy(Cycles now) {
  const Cycles cost = core_.config().costs.copy_end;
  core_.main_free = std::max(core_.main_free, now + 1_cycles) + cost;
  core_.note_busy(&PeCycles::waiting, {});
  if (core_.engine.instruments) [[unlikely]] {
    done_ = copy().length;
    trace(now + 1_cycles);
  }
  copying_ = false;
  core_.call_main();
  row_.finish(*std::exchange(job_, nullptr), now + 1_cycles + cost);
}

}  // namespace wafersim
