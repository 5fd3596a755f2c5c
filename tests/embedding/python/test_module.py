"""The Python module, as it is imported by a user. THRONG_PROGRAMS is the folder of the built programs."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import throng
from support import run, spawn

ROOT = Path(__file__).resolve().parents[3]
PROGRAMS = Path(os.environ["THRONG_PROGRAMS"])


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_one_hash_from_python_and_cpp():
    assert output_of(sys.executable, ROOT / "tests/embedding/scenario/scenario.py") == output_of(PROGRAMS / "scenario_cpp")


def test_a_walker_stops_a_radius_from_a_turned_wall(world):
    quarter_turn = (0, 0, np.sqrt(0.5), np.sqrt(0.5))
    wall = world.add_piece(throng.Piece.box((400, -900, 0), (500, 900, 300)), (0, 100, 0), quarter_turn, surface=7)
    crowd = spawn(world, (0, 0), (200, 0), radius=40)
    world.hold_input(crowd, np.array([[0, 9, 1, 9, 0], [0, 9, 0, 9, 0]])[:, ::2])
    [hit] = [event for event in run(world, 90) if event.kind == "hit"]
    np.testing.assert_allclose(world.feet(crowd), [(0, 460, 2.15), (200, 0, 2.15)], atol=0.3)
    assert (hit.character, hit.placement, hit.surface) == (crowd[0], wall, 7)
    assert hit.normal == pytest.approx((0, -1, 0), abs=1e-5)
    assert world.modes(crowd).tolist() == [throng.Mode.WALKING] * 2
    assert world.stats.grounded == len(world) == 2
    distances, _, met = world.cast([(-500, 0, 90), (-500, 460, 90)], (1, 0, 0))
    assert (distances.tolist(), met.tolist()) == (pytest.approx([660, 460], abs=0.5), crowd[::-1].tolist())


def test_a_heightfield_has_columns_along_x(world):
    world.add_piece(throng.Piece.heightfield([[100, 200, 300], [100, 200, 300]], spacing=1000))
    assert world.cast((1500, 500, 1000), (0, 0, -1))[0] == pytest.approx([750])
    world.add_piece(throng.Piece.heightfield([[400, 500], [600, 700]], spacing=(2000, 1000)))
    assert world.cast((1500, 500, 1000), (0, 0, -1))[0] == pytest.approx([425])


def test_a_warped_clip_ends_on_its_target(world):
    hero, foe = spawn(world, (0, 0), (300, 300))
    world.set_targets(hero, "foe", follow=foe)
    world.play(hero, world.add_clip([0, 1], [(0, 0, 0), (100, 0, 0)], warps=[throng.Warp(0, 1, "foe", faces_target=True)]))
    run(world, 30)
    assert 0 < world.yaws(hero)[0] <= 45
    run(world, 30)
    np.testing.assert_allclose(world.feet(hero), world.feet(foe), atol=0.1)


def test_rules_are_used_by_name(world):
    world.define_rules("""
        attributes.Mana = 15
        [[effect]]
        name = "cost"
        modifiers = [{ attribute = "Mana", op = "add", value = -10 }]
        [[ability]]
        name = "spell"
        cost = "cost"
        blocked_tags = ["State.Dumb"]
        steps = [{ do = "commit" }]
    """)
    crowd = spawn(world, (0, 0), (100, 0), (200, 0))
    world.grant(crowd, "spell")
    world.set_attribute(crowd[1], "Mana", 5)
    world.add_tag(crowd[2], "State.Dumb")
    assert world.activate(crowd, "spell").tolist() == [True, False, False]
    assert world.attribute(crowd, "Mana").tolist() == [5, 5, 15]
    assert world.count_tag(crowd, "State").tolist() == [0, 0, 1]
    world.step(0.1)
    assert [(e.ability, e.refusal) for e in world.ability_events() if e.kind == "ability_refused"] == [
        ("spell", "cost"),
        ("spell", "has_blocked_tag"),
    ]
    with pytest.raises(throng.Error, match="Mana"):
        world.attribute(crowd, "Manna")


def test_a_scene_gives_the_commands_hash():
    scene = ROOT / "examples/scenes/two_crowds.toml"
    for path in (None, scene):
        simulation = throng.Simulation(path, characters=300)
        simulation.tick(20)
        named = [path] if path else []
        result = json.loads(output_of(PROGRAMS / "throng", "run", *named, "--characters=300", "--ticks=20", "--json"))
        assert simulation.state_hash() == int(result["state_hash"], 16)
        assert (simulation.ticks_done, len(simulation.characters)) == (20, result["characters"])


def test_a_scenes_crowds_are_found_by_name():
    simulation = throng.Simulation.from_text('level.builtin = "arena"\ncrowd = [{ count = 2 }, { name = "b", count = 3 }]')
    assert simulation.crowd("b").tolist() == simulation.characters[2:].tolist()
    with pytest.raises(throng.Error, match="no crowd named 'c'"):
        simulation.crowd("c")


def test_a_scene_gives_what_a_renderer_needs():
    simulation = throng.Simulation.from_text("""
        tick_rate = 20
        level.boxes = [{ center = [0, 0, -50], size = [900, 800, 100] }]
        piece = [{ name = "crate", position = [300, 0, 0], boxes = [{ center = [0, 0, 5], size = [2, 4, 10] }] }]
        clip = [{ name = "a", times = [0, 1], positions = [[0, 0, 0], [1, 0, 0]] }, { name = "b", times = [0, 1], positions = [[0, 0, 0], [2, 0, 0]] }]
        crowd = [{ name = "hero", positions = [[0, 0, 3]] }]
        event = [{ time = 0, do = "play", clip = "b" }]""")
    simulation.tick()
    assert simulation.tick_seconds == pytest.approx(0.05)
    assert simulation.playback(simulation.characters).clip[0] == simulation.clip("b") != simulation.clip("a")
    assert simulation.placement_of(simulation.placement("crate"))[0] == (300, 0, 0)
    for piece, size in ((None, [900, 800, 100]), ("crate", [2, 4, 10])):
        vertices, triangles = simulation.triangles(piece)
        assert (triangles.shape, np.ptp(vertices[triangles], axis=(0, 1)).tolist()) == ((12, 3), size)
    with pytest.raises(throng.Error, match="no piece named 'door'"):
        simulation.triangles("door")


def test_the_octree_agrees_with_brute_force():
    random = np.random.default_rng(1)
    points, centers = random.integers(0, 1000, (2000, 3)), random.integers(0, 1000, (50, 3))
    distances = np.linalg.norm(centers[:, None] - points, axis=2)
    tree = throng.Octree()
    tree.rebuild(points)
    np.testing.assert_array_equal(tree.find_in_spheres(centers, 100.25), np.nonzero(distances <= 100.25))
    inside = (np.abs(centers[:, None] - points) <= 80).all(axis=2)
    np.testing.assert_array_equal(tree.find_in_boxes(centers - 80, centers + 80), np.nonzero(inside))
    ids, found = tree.find_nearest(centers, 5)
    np.testing.assert_array_equal(ids, np.argsort(distances, axis=1, kind="stable")[:, :5])
    np.testing.assert_allclose(found, np.sort(distances, axis=1)[:, :5], rtol=1e-6)
    tree.rebuild([(0, 0, 0), (100, 0, 0)], radii=10, groups=[1, 2])
    assert [column.tolist() for column in tree.cast((-50, 0, 0), (1, 0, 0), groups=2)] == [[1], [140]]


def test_a_worlds_octree_takes_world_positions_and_keeps_the_world_alive():
    world = throng.World(gravity=0)
    crowd = spawn(world, (0, 0), (3000, 0))
    world.shift((0, 7000, 0))
    world.rebuild_octree()
    tree = world.octree
    assert world.characters_in_octree(tree.find_in_spheres((3000, 7000, 50), 1)[1]).tolist() == [crowd[1]]
    del world
    assert len(tree) == 2


def test_a_masks_coverage_follows_the_formula():
    random = np.random.default_rng(2)
    pixels, bounds = random.integers(0, 256, (2, 30, 50), dtype=np.uint8)
    revealed = np.where(pixels / 255 >= 0.9, 1, pixels / 255)
    expected = 1 - np.minimum(bounds / 255, 1 - revealed).sum() / (bounds / 255).sum()
    assert throng.measure_coverage(pixels, bounds).progress == pytest.approx(expected)
    mask = throng.Mask(50, 30, range=bounds)
    mask.load(pixels)
    assert mask.coverage().progress == pytest.approx(expected)
    assert mask.fallback_reason == ""
    mask.reset()
    mask.stamp((5, 5), size=10, strength=1, shape="square")
    mask.stroke([(5, 25), (45, 25)], size=10, strength=1, shape="square")
    painted = np.zeros((30, 50))
    painted[:10, :10] = painted[20:] = 255
    np.testing.assert_array_equal(mask.pixels(), painted)
    assert throng.measure_coverage(np.full((4, 4, 4), 0.5, np.float16), channel="a").progress == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("misuse", "error", "words"),
    [
        (lambda world, crowd: world.add_input(crowd, [(1, 0, 0)] * 2), throng.Error, "2 elements; it needs 3"),
        (lambda world, crowd: world.add_input(crowd, (1, 0)), throng.Error, r"shape \(n, 3\)"),
        (lambda world, crowd: world.add_input(crowd, (np.nan, 0, 0)), throng.Error, "finite"),
        (lambda world, crowd: world.add_input(crowd, "east"), throng.Error, "must hold numbers"),
        (lambda world, crowd: world.add_input(crowd, None), TypeError, "incompatible"),
        (lambda world, crowd: world.jump(crowd * 1.0), throng.Error, "whole numbers"),
        (lambda world, crowd: world.jump([*crowd.tolist(), 99]), throng.StaleHandleError, "3 of the list"),
        (lambda world, crowd: throng.CharacterDef(radios=3), AttributeError, "radios"),
        (lambda world, crowd: throng.World(isa="mmx"), throng.Error, "one of: auto"),
        (lambda world, crowd: throng.Piece.load("absent.obj"), throng.Error, "absent.obj"),
        (lambda world, crowd: throng.measure_coverage(np.zeros((4, 4))), throng.Error, "uint8"),
        (lambda world, crowd: throng.measure_coverage(None), TypeError, "incompatible"),
        (lambda world, crowd: world.add_look(crowd, (0, 1)), throng.Error, r"turns must have the shape \(n, 3\)"),
        (lambda world, crowd: world.set_boundary([(0, 0, 0)] * 3, [(1, 0, 0)] * 2), throng.Error, "ends has 2 elements"),
        (lambda world, crowd: world.set_targets(crowd, "a", (0, 0, 0), tracking="often"), throng.Error, "one of: always"),
        (lambda world, crowd: world.set_targets(crowd, "a", markers=7), throng.StaleHandleError, "marker"),
        (lambda world, crowd: world.set_activation([throng.Region.around(1 << 40, 5)]), throng.StaleHandleError, "follows"),
        (lambda world, crowd: world.add_source(throng.SourceDef(duration=-1)), throng.Error, "duration"),
        (lambda world, crowd: throng.SourceDef("dash"), throng.Error, "one of: constant"),
        (lambda world, crowd: throng.Warp(0, 1, point=(1, 2)), throng.Error, "x, y and z"),
        (lambda world, crowd: throng.EventData([0] * 17), throng.Error, "16 at most"),
        (lambda world, crowd: throng.Mask(8, 8).pixels((4, 4, 10**6, 10**6)), throng.Error, "region"),
        (lambda world, crowd: throng.Replay(b"not a recording"), throng.Error, "recording"),
        (lambda world, crowd: world.octree.rebuild([]), throng.Error, "its own"),
    ],
)
def test_misuse_is_named_and_changes_nothing(world, misuse, error, words):
    crowd = spawn(world, (0, 0), (100, 0), (200, 0))
    before = world.state_hash()
    with pytest.raises(error, match=words):
        misuse(world, crowd)
    assert world.state_hash() == before


def test_other_threads_run_during_a_step(world):
    world.wander(world.spawn(world.add_type(throng.CharacterDef()), world.scatter(20_000)))
    stepping, seen = False, False

    def step():
        nonlocal stepping
        while not seen and time.monotonic() < deadline:
            stepping = True
            world.step(0.1)
            stepping = False

    # With no forced switches, this thread runs while `stepping` is set only if the step gives up the GIL.
    interval, deadline = sys.getswitchinterval(), time.monotonic() + 20
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=step)
        thread.start()
        while thread.is_alive() and not seen:
            time.sleep(0.001)
            seen = stepping
        assert len(world) == 20_000
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen


def test_another_thread_waits_for_a_step_that_calls_back(world):
    climber, entered, heights = spawn(world, (0, 0)), threading.Event(), []

    def climb(batch, seconds):
        entered.set()
        time.sleep(0.01)  # Lets the reader reach the world's lock.
        batch.velocity = (0, 0, 100)

    world.set_mode(climber, world.add_mode(climb))
    reader = threading.Thread(target=lambda: entered.wait() and heights.append(world.feet(climber)[0, 2]), daemon=True)
    reader.start()
    world.step(1)
    reader.join()
    assert heights == pytest.approx([102.15], abs=0.01)


def test_a_simulation_rolls_back_and_resumes(tmp_path):
    battle, snapshot = throng.Simulation(characters=100), throng.Snapshot()
    battle.tick(40)
    battle.save(snapshot)
    battle.save_file(tmp_path / "battle.snap")
    data = battle.encode()
    battle.tick(20)
    other = throng.Simulation(characters=100, threads=1, isa="scalar")
    for restore, saved in [(other.restore, snapshot), (other.decode, data), (other.load_file, tmp_path / "battle.snap")]:
        restore(saved)
        assert other.ticks_done == 40
        other.tick(20)
        assert other.state_hash() == battle.state_hash()
    with pytest.raises(throng.Error, match="cut short"):
        other.decode(data[:-1])


def test_a_snapshot_needs_its_level_or_the_streamed_pieces(world):
    data = world.encode()
    crate = throng.Piece.box((0, 0, 0), (50, 50, 50))
    world.add_piece(crate)
    with pytest.raises(throng.Error, match="another level"):
        world.decode(data)
    world.decode(data, streamed=[crate])
    assert world.encode() == data


def test_the_command_replays_a_recording(world, tmp_path):
    world.start_recording()
    world.wander(world.spawn(world.add_type(throng.CharacterDef()), world.scatter(20)))
    for _ in range(10):
        world.step(0.05)
    (tmp_path / "game.replay").write_bytes(world.flush_recording())
    summary = json.loads(output_of(PROGRAMS / "throng", "run", tmp_path / "game.replay", "--json"))
    assert (summary["ticks"], int(summary["state_hash"], 16)) == (10, world.state_hash())


def test_a_replay_ends_on_the_recorded_hash(world):
    world.start_recording()
    crowd = spawn(world, (0, 0), (200, 0))
    world.wander(crowd)
    run(world, 10)
    data = world.flush_recording()
    run(world, 1)
    replay = throng.Replay(data + world.flush_recording()[:5])
    assert (replay.ticks, replay.hashes_apply, replay.cut_bytes) == (10, True, 5)
    replay = throng.Replay(data)
    for _ in range(replay.ticks):
        replay.tick()
    run(replay, 1)
    assert (replay.state_hash(), replay.characters.tolist()) == (world.state_hash(), crowd.tolist())


@pytest.mark.parametrize("page", ["drawing.md", "python.md", "snapshots.md"])
def test_the_manuals_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert blocks
    output_of(sys.executable, "-c", "\n".join(blocks))
