"""What an engine or a tool needs around a world: spaces, images, calculations, and views of its state."""

import numpy as np
import pytest
import throng
from support import run, spawn

RULES = """
[attributes]
Health = 100
Armor = 5
[[effect]]
name = "blow"
modifiers = [{ attribute = "Health", value = { function = "damage", inputs = ["30", "target.Armor"] } }]
[[effect]]
name = "shatter"
executions = [{ outputs = { function = "split", inputs = ["8"], results = [{ attribute = "Health" }, { attribute = "Armor" }] } }]
[[effect]]
name = "soaked"
duration = 9
granted_tags = ["State.Wet"]
ui_text = "Soaked"
[[effect]]
name = "price"
modifiers = [{ attribute = "Health", value = -1 }]
[[ability]]
name = "guard"
cost = "price"
"""


def damage(batch):
    batch.results[:, 0] = batch.inputs[:, 1] - batch.inputs[:, 0]


def split(batch):
    batch.results = batch.inputs * (-1, -0.25)


def duel(world, blow=damage):
    world.add_calculation("damage", blow)
    world.add_calculation("split", split)
    world.define_rules(RULES)
    pair = spawn(world, (0, 0), (300, 0))
    world.set_attribute(pair, "Health", 100)
    world.set_attribute(pair, "Armor", [5, 20])
    return pair


def test_rules_call_python_functions(world):
    pair = duel(world)
    world.apply_effect(pair, "blow")
    world.apply_effect(pair[0], "shatter")
    assert world.attribute(pair, "Health").tolist() == [67, 90]
    assert world.attribute(pair, "Armor").tolist() == [3, 20]
    assert world.attribute_names() == ["Health", "Armor"]


def test_a_calculation_that_calls_its_world_fails_only_that_call(world):
    pair = duel(world, lambda batch: world.attribute(batch.target, "Armor"))
    with pytest.raises(throng.Error, match="a calculation may make no call"):
        world.apply_effect(pair, "blow")
    assert world.attribute(pair, "Health").tolist() == [100, 100]


def test_queries_are_text(world):
    pair = duel(world)
    world.apply_effect(pair[0], "soaked")
    assert world.match(pair, "any = ['State']").tolist() == [True, False]
    assert (world.active_effect_count(), world.effect_ui_text("soaked")) == (1, "Soaked")
    world.remove_effects_matching(pair, "granted_tags = ['State.Wet']")
    assert not world.match(pair, "any = ['State']").any()


def test_an_activation_is_listed_and_committed_in_parts(world):
    pair = duel(world)
    world.grant(pair, "guard", [2, 3])
    world.activate(pair[1], "guard")
    (active,) = world.active_abilities(pair[1])
    assert (active.ability, active.level) == ("guard", 3)
    for part, health in (("cooldown", 100), ("cost", 99)):
        world.commit(pair[1], active.serial, part)
        assert world.attribute(pair[1], "Health") == health
    world.set_cancellable(pair[1], active.serial, False)
    world.cancel(pair[1], "guard")
    assert world.active_abilities(pair[1])


def turned(quaternion, vector):
    axis, w = quaternion[:3], quaternion[3]
    return vector + 2 * np.cross(axis, np.cross(axis, vector) + w * vector)


@pytest.mark.parametrize("space", [throng.Space(), throng.Space.unity(), throng.Space.godot(), throng.Space.gltf()])
def test_an_orientation_turns_forward_to_the_way_that_it_faces(space):
    pitch, yaw = np.radians([30, 100])
    facing = [np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)]
    looking, rolled = space.orientations([(30, 100, 20), (0, 0, 90)])
    assert turned(looking, space.directions_out((1, 0, 0))) == pytest.approx(space.directions_out(facing))
    assert turned(rolled, space.directions_out((0, 0, 1))) == pytest.approx(space.directions_out((0, 1, 0)))
    assert turned(space.quaternions_in(looking), np.array([1.0, 0, 0])) == pytest.approx(facing)


def test_a_space_converts_points():
    godot = throng.Space.godot()
    assert godot.points_in([(1, 2, 3)]).tolist() == [[-300, 100, 200]]
    assert godot.points_out((-300, 100, 200)).tolist() == [1, 2, 3]
    with pytest.raises(throng.Error, match="in some order"):
        throng.Space(1, "x", "-x", "z")


def test_a_mesh_flips_and_a_heightfield_runs_along_any_steps():
    world = throng.World(threads=1)
    up, down = [(0, 0, 0), (900, 0, 0), (0, 900, 0)], [(-2000, 0, 0), (-2000, 900, 0), (-1100, 0, 0)]
    for flips in (False, True):
        placement = world.add_piece(throng.Piece.triangles(up + down, range(6), flips=flips), (0, 0, 7), surface=4)
        assert ((world.scatter(20)[:, 0] < -500) == flips).all()
        assert world.placement_of(placement) == ((0, 0, 7), (0, 0, 0, 1), 4, 1)
        world.remove_piece(placement)
        assert not world.contains_piece(placement)

    field = throng.Piece.heightfield([[0, 40], [0, 40]], column_step=(0, 400, 0), row_step=(800, 0, 0))
    assert np.array(field.bounds) == pytest.approx(np.array([(0, 0, 0), (800, 400, 40)]), abs=0.01)
    world.add_piece(field)
    assert world.cast_hits((700, 100, 100), (0, 0, -1)).distance == pytest.approx(90, abs=0.01)
    world.add_piece(throng.Piece.triangles(up, range(3)), (-5000, 0, 0))
    assert (world.scatter(20)[:, 0] > 0).any()


def test_images_have_channels_an_order_and_the_callers_memory():
    blue_first = np.zeros((8, 8, 4), np.uint8)
    blue_first[:4, :, 2] = 255
    assert throng.measure_coverage(blue_first).progress == 0
    assert throng.measure_coverage(blue_first, bgra=True).progress == 0.5
    assert throng.measure_coverage(blue_first, range=blue_first, channel="b", range_channel="b").range_sum * 2 == throng.measure_coverage(blue_first).range_sum

    mask = throng.Mask(8, 8, range=blue_first, range_channel="b")
    assert mask.coverage().progress == 0
    mask.load(blue_first, bgra=True)
    assert mask.coverage().progress == 1
    own = np.zeros((8, 8), np.uint8)
    assert np.shares_memory(mask.pixels(out=own), own)
    assert (own == blue_first[..., 2]).all()
    with pytest.raises(throng.Error, match=r"shape \(8, 8\)"):
        mask.pixels(out=own[:4])
    with pytest.raises(TypeError):
        mask.pixels(out=own.astype(np.int32))
    assert throng.composite(own, tint=(1, 0, 0), bgra=True)[7, 0].tolist() == [0, 0, 255, 255]


def test_a_removed_mask_is_stale(world):
    mask = world.set_mask(16, 8)
    assert mask.size == (16, 8)
    assert not hasattr(mask, "__cuda_array_interface__")
    world.remove_mask()
    assert world.mask is None
    with pytest.raises(throng.StaleHandleError):
        mask.reset()


def test_a_scanner_measures_a_mask_on_the_device_or_says_why_not():
    try:
        throng.cuda_device_name()
    except throng.Error:
        with pytest.raises(throng.Error, match="CUDA"):
            throng.Scanner()
        return
    mask, scanner = throng.Mask(300, 200, backend="cuda"), throng.Scanner()
    mask.stamp([(50, 50)], strength=1)
    scanner.start(mask)
    assert scanner.wait().hidden_sum == scanner.upload_and_measure(mask.pixels()).hidden_sum == mask.coverage().hidden_sum


def test_lines_zones_and_fields_show_a_world():
    world = throng.World(threads=2, profiles=True)
    world.add_piece(throng.Piece.box((-5000, -5000, -100), (5000, 5000, 0)))
    near, _ = spawn(world, (1000, 0), (-4000, 0))
    run(world, 1)
    zones = world.take_zones()
    assert "move" in zones.name
    assert (zones.seconds >= 0).all()
    assert not world.take_zones()

    lines = world.debug_lines(world.feet(near), 500)
    assert np.ptp(lines.end, axis=0)[1:] == pytest.approx([68, 176], abs=0.01)
    assert len(world.debug_lines(capsules=False, level_bounds=True)) == 12

    world.set_velocity(near, (0, 123, 0))
    fields = world.state_fields()
    assert fields.bits[(fields.name == "velocity") & (fields.part == "y") & (fields.character_index == 0)].view(np.float32) == 123


def test_a_replay_restarts(world):
    world.wander(spawn(world, (0, 0)))
    world.start_recording()
    run(world, 3)
    replay = throng.Replay(world.flush_recording())
    for _ in range(2):
        for _ in range(replay.ticks):
            replay.tick()
        assert replay.state_hash() == world.state_hash()
        assert replay.step_seconds == pytest.approx(1 / 60)
        replay.restart()
    server = throng.Server(replay)
    with pytest.raises(throng.Error, match="a server"):
        replay.restart()
    del server
    replay.restart()


def test_an_octree_gives_neighbors_its_order_and_who_entered():
    tree, activation = throng.Octree(), throng.Activation()
    tree.reserve(3)
    tree.rebuild([(0, 0, 0), (0, 0, 3), (0, 0, 10)], ids=[7, 8, 9])
    ids, distances = tree.find_neighbors()
    assert (ids.ravel().tolist(), distances.ravel().tolist()) == ([8, 7, 8], [3, 3, 7])
    indices, ids = tree.order()
    assert (ids == indices + 7).all()
    activation.update(tree, (0, 0, 0), 4.5)
    assert [ids.tolist() for ids in activation.update(tree, mins=(-1, -1, 2), maxes=(1, 1, 11))] == [[8, 9], [9], [7]]
    assert throng.morton_node_holding((5, 1, 1), (7, 3, 3), (0, 0, 0), (8, 8, 8), 3) == (1, 1, ((4, 0, 0), (8, 4, 4)))


def test_snapshots_carry_notes(world, tmp_path):
    notes, snapshot = b"round\0two", throng.Snapshot()
    world.save(snapshot, notes)
    world.save_file(tmp_path / "match.snap", notes)
    assert snapshot.notes == throng.notes_of_snapshot(world.encode(notes)) == throng.notes_of_snapshot_file(tmp_path / "match.snap") == notes
    world.save(snapshot)
    assert snapshot.notes == throng.notes_of_snapshot(world.encode()) == b""
    with pytest.raises(throng.Error, match="progress"):
        throng.Simulation(characters=10).encode(notes)
