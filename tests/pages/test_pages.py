"""The HTML reports in headless Chromium. THRONG names the command; screenshots go to THRONG_SCREENSHOTS, if set."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

THRONG = Path(os.environ["THRONG"]).resolve()
EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "scenes"
RED, BLUE = (0xFF, 0x6B, 0x5E), (0x4D, 0xB2, 0xFF)
MARKUP = "</script><img src=x onerror=document.title='run'><!--"

# On a floor 20 m square, one walks along +X from the centre while the other stands.
WALK = f"""
level.boxes = [{{ center = [0, 0, -50], size = [2000, 2000, 100] }}]
attributes.{json.dumps(MARKUP)} = 1
mask = {{ strength = 1, shape = "hard" }}
[[crowd]]
name = {json.dumps(MARKUP)}
positions = [[0, 0, 2.15]]
drive = "input"
input = [1, 0, 0]
max_walk_speed = 400
[[crowd]]
positions = [[-500, 500, 2.15]]
attributes.{json.dumps(MARKUP)} = 3
"""

FIND_COLOUR = """
const [canvas, colour] = [document.getElementById("view"), arguments[0]];
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
let [count, x, y] = [0, 0, 0];
for (let i = 0; i < data.length / 4; i++) {
  if (colour.every((value, k) => data[4 * i + k] === value)) [count, x, y] = [count + 1, x + (i % canvas.width), y + Math.floor(i / canvas.width)];
}
return [count, x / count + 0.5 - canvas.width / 2, y / count + 0.5 - canvas.height / 2];
"""


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars", "--window-size=1400,990"):
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_network_conditions(offline=True, latency=0, throughput=0)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tearDown(self):
        if folder := os.environ.get("THRONG_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self._testMethodName}.png")
        # Reading pixels back, as these tests do, draws a hint about rendering.
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["source"] != "rendering"], [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource').length"), 0)

    def open(self, *arguments):
        """Returns the command's JSON."""
        command = [THRONG, *map(str, arguments), "--report", "page.html", "--json"]
        output = subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout
        self.browser.get((self.folder / "page.html").as_uri())
        if arguments[0] == "run":
            self.wait_for(lambda: self.element("clock").text)
        return json.loads(output)

    def open_walk(self, *arguments):
        (self.folder / "<b>.toml").write_text(WALK)
        return self.open("run", "<b>.toml", "--ticks", 120, *arguments)

    def wait_for(self, condition):
        WebDriverWait(self.browser, 60, poll_frequency=0.05).until(lambda _: condition())

    def element(self, name):
        return self.browser.find_element(By.ID, name)

    def picture(self):
        return self.browser.execute_script("return document.getElementById('view').toDataURL()")

    def find(self, colour):
        """How many pixels have it, and their middle's offset from the canvas's."""
        return self.browser.execute_script(FIND_COLOUR, colour)

    def test_scrubbing_puts_characters_where_the_trace_has_them(self):
        self.open_walk("--trace", "t.csv")
        with (self.folder / "t.csv").open() as trace:
            walked = {int(row["tick"]): float(row["x"]) for row in csv.DictReader(trace) if row["id"] == "0"}
        _, x, y = self.find(BLUE)
        pixels_per_cm = y / 500
        self.assertAlmostEqual(x, -500 * pixels_per_cm, delta=1.5)
        for keys, tick in ((Keys.END, 120), (Keys.LEFT * 45, 75), (Keys.HOME, 0)):
            self.element("scrub").send_keys(keys)
            self.assertTrue(self.element("clock").text.startswith(f"tick {tick},"))
            self.assertAlmostEqual(self.find(RED)[1], walked[tick] * pixels_per_cm, delta=2)

    def test_navigation_is_drawn_where_anyone_navigates(self):
        self.open_walk()
        self.assertFalse(self.element("ways").is_displayed())
        (self.folder / "s.toml").write_text(WALK + 'drive = "navigate"\ngoals = [[900, -900, 0]]')
        self.open("run", "s.toml", "--ticks", 30)
        before = self.picture()
        self.element("ways").click()
        self.assertNotEqual(self.picture(), before)

    def test_those_who_are_upside_down_are_faint(self):
        self.open_walk()
        self.assertNotIn("faint", self.browser.find_element(By.TAG_NAME, "body").text)
        (self.folder / "s.toml").write_text(WALK.replace("[-500, 500, 2.15]]", "[-500, 500, -102.15]]\ngravity_direction = [0, 0, 1]"))
        self.open("run", "s.toml", "--ticks", 30)
        self.assertGreater(self.find(RED)[0], 0)
        self.assertEqual(self.find(BLUE)[0], 0)
        self.assertIn("faint", self.browser.find_element(By.TAG_NAME, "body").text)

    def test_it_plays_to_the_end_and_stops(self):
        self.open_walk()
        self.element("play").click()
        self.wait_for(lambda: self.element("clock").text == "tick 120, 2.00 s")
        self.assertEqual(self.element("play").text, "Play")

    def test_zooming_and_dragging_move_the_view(self):
        self.open_walk()
        size = self.find(RED)[0]
        self.element("zoom-in").click()
        self.assertAlmostEqual(self.find(RED)[0] / size, 4, delta=0.8)
        before = self.find(RED)[2]
        ActionChains(self.browser).drag_and_drop_by_offset(self.element("view"), 0, 80).perform()
        self.assertAlmostEqual(self.find(RED)[2] - before, 80, delta=2)
        self.element("show-all").click()
        self.assertEqual(self.find(RED)[0], size)

    def test_each_overlay_and_colouring_changes_the_picture(self):
        self.open_walk()
        self.element("scrub").send_keys(Keys.END)
        pictures = [self.picture()]
        for box in ("mask", "cells"):
            self.element(box).click()
            pictures.append(self.picture())
        for index, legend in ((1, "walking"), (2, "13")):
            Select(self.element("colour")).select_by_index(index)
            self.assertEqual(self.element("legend").text, legend)
            pictures.append(self.picture())
        self.assertEqual(len(set(pictures)), 5)

    def test_names_stay_text(self):
        self.open_walk()
        self.assertEqual(self.browser.title, "<b>.toml on boxes")
        self.assertIn(MARKUP, self.element("legend").text)
        self.assertEqual(Select(self.element("colour")).options[2].text, MARKUP)
        ActionChains(self.browser).move_to_element(self.element("view")).perform()
        self.assertEqual(self.element("note").text, f"Character 0 of {MARKUP} near (0, 0), walking, {MARKUP} 1 ± 0.004")
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])

    def test_a_large_battle_is_sampled(self):
        run = self.open("run", "--characters", 6000, "--ticks", 300)
        self.assertLess((self.folder / "page.html").stat().st_size, 5e6)
        self.assertIn(" of 6,000", self.element("note").text)
        self.assertIn(run["state_hash"], self.element("subtitle").text)
        self.assertIn(f"{run['phases']['avoidance']['mean_ms']:.3f}", self.element("phases").text)
        busy = [name for name, timing in run["phases"].items() if timing["mean_ms"] > 0]
        self.assertEqual(len(self.element("phase-chart").find_elements(By.TAG_NAME, "polygon")), len(busy))
        self.element("scrub").send_keys(Keys.END)
        self.assertGreater(min(self.find(RED)[0], self.find(BLUE)[0]), 2000)

    def test_pieces_are_drawn_where_they_are(self):
        (self.folder / "s.toml").write_text(
            "[[piece]]\nboxes = [{ center = [0, 0, -50], size = [400, 400, 100] }]\nyaw_rate = 45\n"
            "[[crowd]]\npositions = [[0, 0, 900]]\nmode = 'none'"
        )
        self.open("run", "s.toml", "--ticks", 60)
        square = self.picture()
        self.element("scrub").send_keys(Keys.END)
        self.assertNotEqual(self.picture(), square)

    def test_a_long_run_is_thinned_and_a_hero_is_never_left_out(self):
        crowd = "[[crowd]]\ncount = 1500\n"
        hero = "[[crowd]]\nname = 'hero'\npositions = [[4000, 4000, 2.15]]\n"
        (self.folder / "s.toml").write_text("level.boxes = [{ center = [0, 0, -50], size = [9000, 9000, 100] }]\n" + crowd + hero + crowd)
        self.open("run", "s.toml", "--ticks", 1500)
        self.assertIn("hero", self.element("legend").text)
        self.assertEqual(self.browser.execute_script("return report.replay.ticks"), list(range(0, 1501, 20)))

    def test_a_run_of_no_ticks_shows_the_spawn(self):
        self.open("run", EXAMPLES / "harbour.toml", "--ticks", 0)
        self.assertGreater(self.find(RED)[0], 0)

    def test_a_sweep_has_a_point_for_each_row(self):
        sweep = self.open("sweep", "--characters", "100,400,1600", "--isa", "scalar", "--mask-size", "64,512", "--ticks", 5, "--warmup", 5)
        dots = self.element("tick-chart").find_elements(By.TAG_NAME, "circle")
        places = [(float(dot.get_attribute("cx")), float(dot.get_attribute("cy"))) for dot in dots]
        self.assertEqual(len(places), 6)
        self.assertAlmostEqual(places[1][0] - places[0][0], places[2][0] - places[1][0])
        lowest_first = sorted(range(6), key=lambda row: -places[row][1])
        self.assertEqual(lowest_first, sorted(range(6), key=lambda row: sweep["rows"][row]["tick_ms"]["median"]))
        Select(self.element("setup")).select_by_index(1)
        self.assertIn("avoidance", self.element("phases").text)
        self.assertEqual(len(self.element("rows").find_elements(By.TAG_NAME, "tr")), 7)


if __name__ == "__main__":
    unittest.main()
