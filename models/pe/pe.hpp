// One processing element, and the interface that its tasks are written against.
//
// Task code takes effect at once and is paid for afterwards, in cycles of the main thread. While a
// microthread or a host copy is live, `co_await` waits until all has been paid; otherwise nothing
// can tell the difference, and the PE runs ahead.
#pragma once

#include <coroutine>
#include <span>

#include "base/random.hpp"
#include "models/pe/counter.hpp"
#include "models/pe/decoder.hpp"
#include "models/pe/host_agent.hpp"
#include "models/pe/runner.hpp"

namespace wafersim {

class Pe final : public sc_core::sc_module {
 public:
  // Awaiting it gives false if a FIFO stopped the operation early.
  class [[nodiscard]] Wait {
   public:
    Wait(Pe& pe, bool runs_ahead) : pe_(pe), runs_ahead_(runs_ahead) {}

    [[nodiscard]] bool await_ready() const { return runs_ahead_; }
    void await_suspend(std::coroutine_handle<> task) { pe_.resume_ = task; }
    bool await_resume() { return runs_ahead_ || pe_.datapath_.take_main_result(); }

   private:
    Pe& pe_;
    bool runs_ahead_;
  };

  Pe(const sc_core::sc_module_name& name, Engine& engine, Coord at, Router& router, MemcpyRow& row);

  [[nodiscard]] Coord at() const { return core_.at; }
  [[nodiscard]] const PeCosts& costs() const { return core_.config().costs; }
  [[noreturn]] void fault(std::string_view what) const { core_.fault(what); }

  // Scalar code. Whole arrays cost nothing to look at, so their users charge for themselves.
  void charge(Cycles cycles) { core_.main_free += cycles; }
  Wait spend(Cycles cycles) {
    charge(cycles);
    return wait();
  }
  template <class T>
  [[nodiscard]] std::span<const T> view(Array<T> array) const {
    return {reinterpret_cast<const T*>(core_.memory.read(array.id)),
            static_cast<std::size_t>(array.size())};
  }
  template <class T>
  [[nodiscard]] std::span<T> edit(Array<T> array) {
    return {reinterpret_cast<T*>(core_.memory.write(array.id)),
            static_cast<std::size_t>(array.size())};
  }
  template <class T>
  [[nodiscard]] T load(Array<T> array, int index) {
    return view(array)[access(array, index, array.size())];
  }
  template <class T>
  void store(Array<T> array, int index, std::type_identity_t<T> value) {
    edit(array)[access(array, index, array.size())] = value;
  }

  // Operations bind their queues as they need them. This does so ahead of time.
  void bind_input_queue(QueueId queue, Color color) {
    take_threads_back();
    ramp_.input(color, queue);
  }

  // Vector operations: on memory alone, synchronous, and on a microthread.
  void compute(const Instruction& instruction) { decoder_.issue(instruction, false); }
  Wait run(const Instruction& instruction) {
    take_threads_back();
    decoder_.issue(instruction, true);
    return wait();
  }
  [[gnu::always_inline]] void start(const Instruction& instruction, const Async& async = {}) {
    if (runner_ == nullptr || !runner_->restart(core_, instruction, async)) {
      start_thread(Instruction{instruction}, Async{async});
    }
  }
  void load_register(Register target, const Operand& descriptor, bool save_address = false) {
    decoder_.load_register(target, descriptor, save_address);
  }
  [[nodiscard]] FifoState& fifo(Fifo fifo) { return decoder_.fifo(fifo); }
  // Calls `body` with each element of `elements`, which must describe `array`.
  template <class T, class Body>
  Wait map(Array<T> array, const MemoryDsd& elements, Body body) {
    charge(costs().register_load);
    for (std::int64_t i = 0; i < elements.length(); ++i) {
      const std::int64_t index = element_offset(elements, i, sizeof(T)) / Array<T>::kElementBytes;
      charge(costs().map_step);
      body(view(array)[checked(array, index, array.size())]);
    }
    return wait();
  }

  void activate(TaskId task);
  void block(TaskId task);
  void unblock(TaskId task);
  // Lets this PE take the host's next command.
  void unblock_cmd_stream();

  // Hints to the simulator during a launch, which cost no cycle and change no result. While every
  // PE has made the same promise, a large wafer runs faster. Until the host's next command, this PE
  // talks only with its row.
  void promise_to_stay_in_row();
  // Besides, it sends only data, on routes of one hop that have their links to themselves, and it
  // changes no route and no queue's color. No earlier control wavelet may still be on its way.
  void promise_to_talk_to_row_neighbors();
  // Besides, its operations have completed when it unblocks the command stream, and nothing that it
  // does afterwards can reach a PE or a link that is still busy with this launch. Only this promise
  // for the row holds while later commands are queued.
  void promise_to_leave_the_row_alone();
  // It talks only with its column, and does not unblock the command stream, until it makes a
  // promise above. By then its operations have completed, and the queues for its row are bound.
  void promise_to_stay_in_column();
  // Besides, its routes change only by their switches, and no queue changes its color. Each link
  // carries one color, each color has one output queue, and nothing is torn down.
  void promise_to_keep_column_routes();
  // In place of those: each link carries one color, each color has one output queue, and no queue
  // changes its color. A route is rewritten only while its color is torn down.
  void promise_to_share_no_link() { host_.make(Promise::kOwnLinks); }
  // Besides, it talks along its row, then along its column, and then anywhere, and ends the launch
  // only in that last leg. Its router takes a later leg's wavelets only once it has begun that leg
  // and written the route. Nothing that it does from then on can reach the work of an earlier one.
  void promise_to_go_in_legs();
  // Without that promise, or for an earlier leg, it does nothing.
  void begin_leg(Leg leg) { host_.begin_leg(leg); }

  // The PE's own router.
  Task set_color_config(Color color, ColorConfig config);
  Task leave_teardown(Color color);

  [[nodiscard]] Timestamp timestamp();
  void enable_counter() { counter_.enable(core_.main_free); }
  void disable_counter() { counter_.disable(core_.main_free); }
  void reset_counter() { counter_.reset(core_.main_free); }
  // The main thread's time on the simulator's clock, which real programs cannot read.
  [[nodiscard]] Cycles true_time() const { return core_.main_free; }
  // Every PE starts with the same sequence, set by the scenario's seed.
  [[nodiscard]] Random& generator() { return generator_; }

  // The simulator's side.
  void load_program(const Program& program);
  // Returns when to look again.
  Cycles step(const Turn& turn);
  // The same, without the short way for the common case.
  Cycles step_in_full(Cycles now);
  // For a sprint. Returns false if more than transfers could keep it busy.
  bool lend_threads(Runner& runner);
  [[nodiscard]] bool has_lent_threads() const { return runner_ != nullptr; }
  void take_threads_back() {
    if (runner_ != nullptr) {
      std::exchange(runner_, nullptr)->hand_back(core_, decoder_, datapath_);
      core_.call_main();
    }
  }
  // While they are lent: when the main thread has something to run, and the running of it. That
  // returns false if run_main() has more to do.
  [[nodiscard]] Cycles next_task() const {
    const Bits reasons =
        core_.tasks.runnable() | reinterpret_cast<std::uintptr_t>(resume_.address());
    return Cycles{core_.main_free.count() |
                  (kNever.count() & -static_cast<std::int64_t>(reasons == 0))};
  }
  bool run_task(Cycles now);
  Cycles run_main(Cycles now);
  void prefetch_state(Reach reach) const;
  // Ends any lease, with its elements before `now` done.
  void settle(Cycles now);
  void report(Statistics& statistics, Cycles end);
  [[nodiscard]] const PeCore& core() const { return core_; }
  [[nodiscard]] PeCore& core() { return core_; }
  [[nodiscard]] const Ramp& ramp() const { return ramp_; }
  [[nodiscard]] const Datapath& datapath() const { return datapath_; }
  [[nodiscard]] Datapath& datapath() { return datapath_; }
  [[nodiscard]] const HostAgent& host_agent() const { return host_; }

 private:
  // The tasks that can be picked in some cycle, and the first later cycle in which more can.
  struct Candidates {
    Bits tasks = 0;
    Bits high_priority = 0;
    Cycles next_look = kNever;

    void offer(TaskId task, Cycles when, Cycles now) {
      if (when <= now) {
        tasks |= bit(number(task));
      } else {
        next_look = std::min(next_look, when);
      }
    }
  };

  void start_thread(const Instruction& instruction, const Async& async);
  Wait wait();
  [[nodiscard]] std::size_t checked(ArrayRef array, std::int64_t index, int size) const;
  std::size_t access(ArrayRef array, int index, int size);
  void check_task(TaskId task) const;

  [[nodiscard]] Gap main_gap() const;
  TaskId switch_task(const Candidates& ready, Cycles now);
  void start_coroutine(Task body);
  void count_run(Cycles now);
  void check_for_spin(Cycles now);
  Cycles main_due(Cycles now);
  // Whether an input queue may have a wavelet for a task.
  [[nodiscard]] bool listens() const { return (ramp_.data_tasks() & core_.tasks.unblocked()) != 0; }
  [[nodiscard]] Cycles teardown_due() const {
    const bool news = (core_.awake() & bit(kTeardownBit)) != 0;
    return news && hears_teardown_ ? ramp_.router().teardowns_due() : kNever;
  }
  Candidates candidates(Cycles now);
  void offer_wavelets(Candidates& result, Cycles now);
  std::optional<TaskId> task_for(InputQueue& input) const;
  Task enter(TaskId task, Cycles now);
  Task enter_wavelet_task(TaskId task, InputQueue& input, Cycles now);
  Task serve_command();
  Task serve_teardowns();

  Cycles runs_since_;
  bool hears_teardown_ = false;
  Ramp ramp_;
  std::coroutine_handle<> resume_;
  Task running_;
  std::int64_t runs_ = 0;
  Runner* runner_ = nullptr;
  PeCore core_;
  Datapath datapath_;
  HostAgent host_;
  Decoder decoder_;
  CycleCounter counter_;
  Random generator_;
};

}  // namespace wafersim
