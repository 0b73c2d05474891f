#!/usr/bin/env python3
"""Opens both kinds of report in headless Chromium.

Usage: browser_test.py WAFERSIM [FOLDER_FOR_SCREENSHOTS]
"""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

WAFERSIM = Path(sys.argv[1]).resolve()
SCREENSHOTS = Path(sys.argv[2]) if len(sys.argv) > 2 else None
CORNER = Path(__file__).resolve().parent.parent / "records" / "corner.yaml"
# As a relative path, these are a folder and a file in it.
AWKWARD_NAME = "=1+1\"'<!--</script><img src=x>&amp;.yaml"


class Reports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        (cls.folder / "case.yaml").write_text("kernel.name: bandwidth_test\n")
        (cls.folder / AWKWARD_NAME).parent.mkdir()
        (cls.folder / AWKWARD_NAME).write_text("machine: cs3\n")
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def open_report(self, command, *arguments, status=0, scenario="case.yaml"):
        out = self.folder / self._testMethodName
        done = subprocess.run([WAFERSIM, command, scenario, *arguments, "--out", out],
                              cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.browser.open(out / "report.html")
        if SCREENSHOTS:
            (SCREENSHOTS / f"{out.name}.png").write_bytes(self.browser.screenshot())
        self.browser.value_of("""document.querySelectorAll('select').forEach((chooser) => {
            for (let i = chooser.length - 1; i >= 0; --i) {
              chooser.selectedIndex = i;
              chooser.dispatchEvent(new Event('change'));
            }
          }) ?? true""")
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [])
        return out

    def chart(self, script, kind="curves"):
        canvas = f"document.querySelector('[data-kind={kind}] canvas')"
        return self.browser.value_of(f"Chart.getChart({canvas}).{script}")

    def heat_maps(self):
        maps = self.browser.value_of("""[...document.querySelectorAll('[data-kind=heatmap]')].map(
            (figure) => {
              const canvas = figure.querySelector('canvas');
              const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
              const darkest = heatColor(1).match(/\\d+/g).map(Number);
              let hottest = 0;
              for (let i = 0; i < data.length; i += 4) {
                hottest += darkest.every((part, j) => part === data[i + j]);
              }
              return {...JSON.parse(figure.dataset.json), hottest};
            })""")
        return {one["subject"]: one for one in maps}

    def test_an_error_and_a_request_are_noticed(self):
        (self.folder / "bad.html").write_text("<img src=absent.png><script>absent()</script>")
        self.browser.open(self.folder / "bad.html")
        self.assertTrue(self.browser.complaints())
        self.assertEqual(self.browser.requests(), [(self.folder / "absent.png").as_uri()])

    def test_a_run_has_a_bar_for_each_phase_command_and_channel(self):
        self.open_report("run", "--set", f"machine={AWKWARD_NAME}")
        result = json.loads((self.folder / self._testMethodName / "result.json").read_text())
        self.assertEqual(self.chart("data.labels.length", "phases"), len(result["phases"]))
        self.assertEqual(self.chart("data.labels", "timeline")[len(result["host"]):], ["channel 0"])
        self.assertIn(Path(AWKWARD_NAME).name, self.browser.value_of("document.title"))
        self.assertIn(f"depends on {result['bottleneck']}",
                      self.browser.value_of("document.body.innerText"))

    def test_a_long_run_shares_bars(self):
        self.open_report("run", "--set", "kernel.loop_count=1000")
        self.assertLessEqual(self.chart("data.labels.length", "timeline"), 40 + 1)

    def test_a_small_fabric_has_an_arrow_for_each_link_of_a_route_even_after_a_hang(self):
        self.open_report("run", "--set", "kernel.vars.sent=500", "--set", "kernel.vars.taken=501",
                         "--set", "kernel.vars.busy=1000", "--set", "memcpy.west_buf=2",
                         scenario=CORNER, status=3)
        maps = self.heat_maps()
        self.assertEqual([*maps], ["links", "stalls", "pes"])
        self.assertEqual([(zone["name"], zone["count"]) for zone in maps["links"]["zones"]],
                         [("edge", 1), ("buffer", 2), ("memcpy", 3), ("program", 4), ("memcpy", 2),
                          ("edge", 1)])
        self.assertEqual([words for words in maps["links"]["layers"][1]["values"] if words], [500] * 5)
        for drawn in maps.values():
            # The end of the color bar alone has fewer pixels of that color.
            self.assertGreater(drawn["hottest"], 300)

    def test_a_large_fabric_is_binned_and_keeps_its_busiest_link(self):
        self.open_report("run", "--set", "kernel.width=250", "--set", "kernel.height=201",
                         "--set", "memcpy.east_buf=1", scenario=CORNER)
        maps = self.heat_maps()
        self.assertEqual(maps["links"]["bin"], [2, 2])
        self.assertEqual(max(maps["links"]["layers"][1]["values"]), 10)
        states = zip(*(layer["values"] for layer in maps["pes"]["layers"]))
        self.assertEqual(sum(round(sum(shares)) == 100 for shares in states), 125 * 101)

    def test_a_geometric_sweep_has_a_log_axis_and_names_stay_text(self):
        self.open_report("sweep", "--vary", f"machine=cs2,{AWKWARD_NAME}",
                         "--vary", "kernel.pe_length=1..16384 x4", status=2)
        self.assertEqual(self.chart("scales.x.type"), "logarithmic")
        self.assertEqual(self.chart("data.datasets.map((set) => set.label)"),
                         ["machine = cs2", f"machine = {AWKWARD_NAME}"])
        self.assertIn(AWKWARD_NAME, self.browser.value_of("document.body.innerText"))

    def test_a_sweep_of_choices_has_bars(self):
        self.open_report("sweep", "--vary", "machine=cs2,cs3", "--vary", "kernel.direction=h2d,d2h")
        self.assertEqual(self.chart("scales.x.ticks.map((tick) => tick.label)"), ["cs2", "cs3"])


unittest.main(argv=sys.argv[:1])
