"""The code of docs/tutorial.md, and that each step does what the page says."""

import re
from pathlib import Path

import numpy as np
import throng

PAGE = Path(__file__).resolve().parents[3] / "docs/tutorial.md"


def test_the_tutorials_siege_takes_the_castle(monkeypatch):
    steps, step = [], throng.World.step

    def counted_step(world, seconds):
        steps.append(seconds)
        assert sum(steps) < 120, "the siege is stuck"
        step(world, seconds)

    monkeypatch.setattr(throng.World, "step", counted_step)
    castle, rules, sides, to_the_gate, through_it, drawing = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    page = {}

    exec(castle + rules + sides + to_the_gate, page)  # noqa: S102
    world = page["world"]
    assert world.feet(page["army"])[:, 0].max() < 30, "the gate keeps them out"
    assert world.attribute(page["garrison"], "Health").min() == 100, "and no blow lands through it"

    exec(through_it + drawing, page)  # noqa: S102
    assert len(world) == len(page["army"]) + len(page["garrison"])
    assert 150 < len(page["army"]) < 300
    assert (world.feet(page["army"])[:, 0] > 100).sum() > 50
    seen = page["seen"]
    assert 50 < len(seen) <= len(world)
    assert (seen["speed"] > 50).any()
    assert np.isin([page["strike"].index, page["fall"].index], seen["clip"]).all()
