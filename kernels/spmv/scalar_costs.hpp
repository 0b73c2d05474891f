// The time of each piece of spmv's scalar code, as counts of instructions at the machine's prices.
#pragma once

#include "models/config.hpp"

namespace wafersim::spmv {

struct ScalarCosts {
  explicit ScalarCosts(const PeCosts& c)
      : test(c.integer_op + c.branch),
        clear(c.memory_access + c.loop),
        column(test + (4 * c.memory_access) + c.loop),
        entry((2 * test) + (4 * c.memory_access) + (2 * c.float_op) + c.loop),
        row((5 * c.memory_access) + c.float_op + (3 * test) + c.loop),
        reversal((4 * c.memory_access) + c.loop),
        delivery(test + (4 * c.memory_access) + c.float_op + c.loop),
        flag(c.memory_access + test),
        wake_up(2 * (c.task_switch + (2 * flag) + c.task_control)),
        step(wake_up + (4 * flag) + (2 * c.memory_access)),
        task_run(c.task_control + c.task_switch + step) {}

  // A comparison and its branch.
  Cycles test;
  // Zeroing one element.
  Cycles clear;
  // A non-empty column: a range test, three indices and an element of x.
  Cycles column;
  // An entry: two loop tests, three loads, a product, a sum and a store.
  Cycles entry;
  // A non-empty row: adding its two accumulators and sorting it west, east or into y.
  Cycles row;
  // Copying one row index and one sum of the west list.
  Cycles reversal;
  // Adding one received sum to y.
  Cycles delivery;
  // Branching on a variable.
  Cycles flag;
  // The vendor's tasks wait by polling, about two at any time. A poll tests two variables and
  // activates itself, and a task that has work waits for one round of them.
  Cycles wake_up;
  // A task that has work: its wake-up, then tests of its count, state, buffer and length, and two
  // updates.
  Cycles step;
  // Waking a further task. Where that task could only follow at once, its time is charged and its
  // work done in place.
  Cycles task_run;
};

}  // namespace wafersim::spmv
