#!/usr/bin/env python3
"""Passes VCD traces through GTKWave's own converters, and checks what comes back.

Usage: gtkwave_test.py WAFERSIM
"""
import collections
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

WAFERSIM = Path(sys.argv[1]).resolve()
HERE = Path(__file__).resolve().parent
SCENARIOS = HERE.parent.parent / "scenarios"
CYCLE_PS = 1e12 / 850e6


def read_vcd(text):
    """Maps each variable's path to its value from each time on; a floating value is None."""
    words = iter(text.split())
    scopes, paths = [], {}
    for word in words:
        if word == "$scope":
            scopes.append([next(words), next(words)][1])
        elif word == "$upscope":
            scopes.pop()
        elif word == "$var":
            _, _, code, name = (next(words) for _ in range(4))
            paths[code] = ".".join([*scopes[1:], name])
        elif word == "$enddefinitions":
            break
    changes, now = collections.defaultdict(dict), 0
    for word in words:
        if word[0] == "#":
            now = int(word[1:])
        elif word[0] != "$":
            bits, code = (word[1:], next(words)) if word[0] == "b" else (word[0], word[1:])
            changes[paths[code]][now] = None if "z" in bits else int(bits, 2)
    return dict(changes)


def cycles_at(changes, value):
    times = list(changes)
    return round(sum(end - start for start, end in zip(times, times[1:])
                     if changes[start] == value) / CYCLE_PS)


class Waves(unittest.TestCase):
    def load(self, scenario, *options):
        with tempfile.TemporaryDirectory() as folder:
            def run(*command):
                return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)

            run(WAFERSIM, "run", scenario, "--trace", "vcd", *options)
            self.assertEqual(run("vcd2fst", "trace.vcd", "trace.fst").stderr, "")
            loaded = read_vcd(run("fst2vcd", "trace.fst").stdout)
            self.assertEqual(loaded, read_vcd((Path(folder) / "trace.vcd").read_text()))
        return loaded

    def test_each_link_of_a_route_carries_its_color_for_a_cycle_per_word(self):
        waves = self.load(HERE / "corner.yaml")
        links = ["pe_0_0.east", "pe_1_0.east", "pe_2_0.east", "pe_3_0.south", "pe_3_1.south",
                 "pe_3_2.ramp"]
        self.assertCountEqual([name for name in waves if name.endswith("_valid")],
                              [f"{link}_valid" for link in links])
        for link in links:
            self.assertEqual(cycles_at(waves[f"{link}_valid"], 1), 10)
            self.assertEqual(cycles_at(waves[f"{link}_color"], 5), 10)
        starts = [min(time for time, high in waves[f"{link}_valid"].items() if high) for link in links]
        self.assertEqual([round((start - starts[0]) / CYCLE_PS) for start in starts], [*range(6)])

    def test_the_words_on_a_link_are_those_sent(self):
        waves = self.load(SCENARIOS / "color_swap.yaml", "--set", "kernel.count=6")
        words = [word for word in waves["pe_1_0.east_word"].values() if word is not None]
        self.assertEqual(words, [*range(6)])

    def test_a_wide_link_has_signals_for_each_wavelet_of_a_cycle(self):
        waves = self.load(SCENARIOS / "traffic.yaml", "--set", "fabric.link_width=2",
                          "--set", "kernel.load=0.5", "--set", "kernel.cycles=200")
        self.assertTrue(any(name.endswith("east2_valid") for name in waves))
        self.assertFalse(any(name.endswith("east3_valid") for name in waves))

    def test_a_window_bounds_the_time_and_a_task_that_spans_it_stays_active(self):
        waves = self.load(HERE / "corner.yaml", "--set", "kernel.vars.busy=850000",
                          "--trace-window", "200000..300000")
        self.assertEqual([*waves["cycle"].values()], [200_000, 300_000])
        self.assertIsNotNone(next(iter(waves["pe_3_2.task"].values())))

    def test_a_busy_kernel_and_an_empty_window_load(self):
        self.assertIn("host.channel0_h2d", self.load(SCENARIOS / "spmv.yaml"))
        self.assertEqual([*self.load(HERE / "corner.yaml", "--trace-window", "1s..")], ["cycle"])


unittest.main(argv=sys.argv[:1])
