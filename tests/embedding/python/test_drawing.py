"""Gaits and the cull. The numbers are from docs/drawing.md."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import panda3d.core as p3d
import pytest
import throng

ROOT = Path(__file__).resolve().parents[3]


def test_instances_agree_with_read_back_in_a_hosts_space():
    world, space = throng.World(threads=1), throng.Space.godot()
    flyer = world.add_type(throng.CharacterDef(tracks_gait=True, spawn_mode=throng.Mode.FLYING, orient_to_movement=True))
    crowd = world.spawn(flyer, [(3000, 0, 0), (-3000, 0, 0), (1500, 0, 0)])
    world.hold_input(crowd, (0, 1, 0))
    for _ in range(90):
        world.step(1 / 60)

    # A right angle of view along -Z, from 1 m behind the origin.
    matrix = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -1], [0, 0, 0.8, 1]])
    instances = np.zeros(3, throng.INSTANCE)
    bands = world.cull(instances, view_projection=matrix, eye=(0, 0, 1), band_ends=(20, 90), rewind=0.25, space=space)
    assert bands.tolist() == [(0, 1, 0), (1, 1, 0)]
    seen, order = instances[:2], crowd[[2, 0]]
    assert (seen["character"].tolist(), seen["type"].tolist()) == ([2, 0], [flyer.index] * 2)
    assert seen["position"] == pytest.approx(space.points_out(world.feet(order, interpolation=0.75)), abs=1e-5)
    assert seen["orientation"] == pytest.approx(space.orientations(world.rotations(order, interpolation=0.75)), abs=1e-6)
    gaits = world.gaits(order, rewind=0.25)
    assert gaits.speed == pytest.approx(600, abs=0.5)
    assert (seen["phase"].tolist(), seen["speed"]) == (gaits.phase.tolist(), pytest.approx(gaits.speed / 100))

    assert world.cull(bytearray(100), planes=[(1, 0, 0, 0)]).tolist() == [(0, 1, 1)]
    with pytest.raises(throng.Error, match="can be written"):
        world.cull(bytes(64))


def test_the_siege_in_panda3d(tmp_path):
    picture = Path(os.environ.get("THRONG_SCREENSHOTS", tmp_path)) / "siege.png"
    command = [sys.executable, "-B", ROOT / "examples/panda3d/siege.py", "--screenshot", picture, "--size", "480", "270"]
    summary = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1])
    assert 200 < summary["drawn"] < 0.9 * summary["characters"]
    # Six seconds at 500 cm/s would take it 3,000. It meets the army, and the radii add up to 76.
    assert 200 < summary["run_cm"] < 2000
    assert 70 < summary["nearest_cm"] < 80

    image = p3d.PNMImage(p3d.Filename.fromOsSpecific(str(picture)))
    red, green, blue = np.array([image.getXel(x, y) for x in range(480) for y in range(270)]).T
    assert (red > 2 * green).mean() > 0.05, "attackers"
    assert ((green > red) & (green > blue)).mean() > 0.01, "grass"
    assert ((red > 0.55) & (green > 0.7 * red) & (blue < 0.4 * green)).any(), "the player"
