"""Steering, volumes, regions and custom modes. The numbers are from docs/movement.md, modes.md and crowds.md."""

import gc
import weakref

import numpy as np
import pytest
import throng
from support import run, spawn


def test_solid_characters_block_and_can_be_changed(world: throng.World) -> None:
    pair = spawn(world, (0, 0), (68.5, 0))
    world.set_solid(pair, True)
    world.set_groups(pair, [2, 4])
    world.step(1 / 60)
    assert world.read_traits(pair).groups.tolist() == [2, 4]
    assert world.events().kind.tolist() == ["contact_began"] * 2
    assert world.slide_moves(pair[:1], (100, 0, 0)).move[0] == pytest.approx((0.5, 0, 0), abs=0.01)
    assert world.deepest_overlap() == 0


def test_look_input_turns_the_control_rotation_and_relative_input(world):
    crowd = spawn(world, (0, 0), (200, 0))
    world.set_control_rotation(crowd, [(0, 60, 0), (0, 150, 0)])
    world.add_look(crowd, (-30, 30, 0))
    world.add_input(crowd[0], (1, 0, 0), relative_to_control=True)
    world.hold_input(crowd[1], (1, 0, 0), relative_to_control=True)
    run(world, 1)
    np.testing.assert_allclose(world.control_rotations(crowd), [(330, 90, 0), (330, 180, 0)], atol=1e-3)
    np.testing.assert_allclose(world.velocities(crowd), [(0, 34.133, 0), (-34.133, 0, 0)], atol=1e-3)


def test_ignored_input_is_dropped_unless_forced(world):
    hero = spawn(world, (0, 0))
    world.ignore_input(hero)
    world.add_input(hero, (1, 0, 0))
    world.add_input(hero, (0, 0.5, 0), forced=True)
    world.ignore_input(hero, False)
    world.add_input(hero, (0, 0.25, 0))
    assert world.pending_inputs(hero).tolist() == [[0, 0.75, 0]]
    run(world, 1)
    assert (world.last_inputs(hero).tolist(), world.pending_inputs(hero).any()) == ([[0, 0.75, 0]], False)


def test_impulses_and_launches_take_their_options():
    world = throng.World(gravity=0)
    crowd = spawn(world, *[(0, 0)] * 4, mass=100)
    world.set_velocity(crowd[2:], (10, 0, 20))
    world.add_impulse(crowd[0], (300, 0, 0))
    world.add_impulse(crowd[1], (300, 0, 0), ignores_mass=True)
    world.launch(crowd[2], (100, 0, 200), replaces_horizontal=True)
    world.launch(crowd[3], (100, 0, 200), replaces_vertical=True)
    run(world, 1)
    np.testing.assert_allclose(world.velocities(crowd), [(3, 0, 0), (300, 0, 0), (100, 0, 220), (110, 0, 200)], atol=1e-3)


def test_floors_crouching_and_casts_name_what_is_there(world):
    crate = world.add_piece(throng.Piece.box((-100, -100, -50), (100, 100, 1)), surface=9)
    crowd = spawn(world, (0, 0), (1000, 0), can_crouch=True)
    world.crouch(crowd[1])
    run(world, 1)
    floors = world.floors(crowd)
    assert (floors.surface.tolist(), floors[0].placement, floors[0].normal) == ([9, 0], crate, (0, 0, 1))
    assert world.crouched(crowd).tolist() == [False, True]
    assert world.level_bounds == (pytest.approx((-5000, -5000, -100), abs=0.1), pytest.approx((5000, 5000, 1), abs=0.1))
    hits = world.cast_hits([(0, 0, 501)] * 2, (0, 0, -1), radius=[0, 10], half_height=[0, 50], ignored=crowd[0])
    assert hits.distance == pytest.approx([500, 450], abs=0.2)
    assert (hits.placement.tolist(), hits.surface.tolist()) == ([crate] * 2, [9] * 2)


def test_a_swimmer_floats_at_the_depth_of_its_buoyancy(world):
    world.set_volumes([throng.Volume((-500, -500, 0), (500, 500, 1000), fluid_friction=8)])
    swimmer = world.spawn(world.add_type(throng.CharacterDef(half_height=100, buoyancy=1.25)), (0, 0, 700))
    run(world, 1000)
    assert world.modes(swimmer)[0] == throng.Mode.SWIMMING
    assert world.feet(swimmer)[0, 2] == pytest.approx(1000 - 200 / 1.25, abs=0.1)


def test_a_world_and_a_volume_have_their_terminal_speeds():
    world = throng.World(terminal_speed=300, fall_out_depth=np.inf)
    world.set_volumes([throng.Volume((-50, -50, -9000), (50, 50, 500), water=False, terminal_speed=100)])
    crowd = spawn(world, (0, 0), (200, 0))
    run(world, 60)
    assert world.velocities(crowd)[:, 2] == pytest.approx([-100, -300])


@pytest.mark.parametrize(("options", "substeps"), [({}, 8), ({"max_substeps": 3}, 3), ({"max_substep": 0.25}, 2)])
def test_a_world_takes_its_substeps(options, substeps):
    world = throng.World(origin=(1, 2, 3), **options)
    world.add_piece(throng.Piece.box((-5000, -5000, -100), (5000, 5000, 0)))
    world.hold_input(spawn(world, (0, 0)), (1, 0, 0))
    world.step(0.5)
    assert (world.stats.moves, world.origin) == (substeps, (1, 2, 3))
    world.origin = (4, 5, 6)
    assert world.origin == (4, 5, 6)


def test_those_who_avoid_stay_inside_the_boundary_and_get_stuck(world):
    world.set_boundary([(300, -900, 0)], [(300, 900, 0)])
    hero = spawn(world, (0, 0), avoids=True)
    world.seek(hero, (1000, 0, 0), stuck_seconds=0.5)
    assert "stuck" in [event.kind for event in run(world, 170)]
    assert 200 < world.feet(hero)[0, 0] <= 300
    world.set_boundary([], [])
    run(world, 180)
    assert world.feet(hero)[0, 0] == pytest.approx(1000, abs=10)


def test_those_outside_every_region_sleep(world):
    crowd = spawn(world, (0, 0), (400, 0), (2000, 0), (3000, 0), (0, 3000), (-4000, -4000))
    regions = [
        throng.Region.around(crowd[0], 500),
        throng.Region.sphere((2600, 0, 0), 100, follows=crowd[1]),
        throng.Region.box((-100, 2900, 0), (100, 3100, 100)),
        throng.Region.node((-4010, -4010, 50), (-3990, -3990, 60)),
    ]
    world.set_activation(regions)
    assert [(event.kind, event.character) for event in run(world, 1)] == [("left", crowd[2])]
    assert world.asleep(crowd).tolist() == [False, False, True, False, False, False]
    world.clear_activation()
    assert [(event.kind, event.character) for event in run(world, 1)] == [("entered", crowd[2])]
    world.set_activation([], groups=2)
    assert not run(world, 1)


def test_a_custom_mode_moves_at_the_functions_velocity(world):
    crowd = spawn(world, (0, 0), (200, 0), (400, 0), max_custom_speed=120)
    seen = []

    def climb(batch, seconds):
        seen.append((batch.character.tolist(), seconds, world.cast(batch.feet, (0, 0, -1), groups=0)[0][0]))
        batch.velocity[:, 2] = batch.input[:, 0] * batch.max_speed

    ladder = world.add_mode(climb)
    world.set_mode(crowd[1::-1], ladder)
    world.hold_input(crowd[:2], [(1, 0, 0), (0.5, 0, 0)])
    world.step(0.5)
    assert seen == [(crowd[:2].tolist(), 0.5, pytest.approx(2.15, abs=0.01))]
    assert world.feet(crowd)[:, 2] == pytest.approx([62.15, 32.15, 2.15], abs=0.01)
    assert [mode == ladder for mode in world.custom_modes(crowd)] == [True, True, False]


@pytest.mark.parametrize(
    ("update", "error", "words"),
    [
        (lambda world, batch: 1 / 0, ZeroDivisionError, "division"),
        (lambda world, batch: world.step(0.1), throng.Error, "busy"),
        (lambda world, batch: world.encode(), throng.Error, "busy"),
        (lambda world, batch: batch.velocity, throng.Error, "in place"),
        (lambda world, batch: batch.velocity.fill(np.nan), throng.Error, "custom"),
    ],
)
def test_a_callbacks_failure_is_raised_once_the_step_has_completed(world, update, error, words):
    climber, walker = spawn(world, (0, 0), (200, 0))
    world.set_mode(climber, world.add_mode(lambda batch, seconds: update(world, batch)))
    world.hold_input(walker, (1, 0, 0))
    with pytest.raises(error, match=words):
        world.step(1 / 60)
    assert world.velocities([climber, walker])[:, 0] == pytest.approx([0, 34.133], abs=1e-3)
    world.set_mode(climber, throng.Mode.WALKING)
    world.step(1 / 60)


@pytest.mark.parametrize("make", [throng.World, lambda: throng.Simulation(characters=10)])
def test_a_world_keeps_its_callback_and_is_collected_with_it(make):
    class Game:
        def __init__(self):
            self.world = make()
            self.world.add_mode(self.update)
            self.server = throng.Server(self.world)

        def update(self, batch, seconds):
            pass

    game = Game()
    world, game = game.world, weakref.ref(game)
    gc.collect()
    assert game() is not None
    del world
    gc.collect()
    assert game() is None


def test_gravity_and_hulls() -> None:
    world = throng.World()
    world.add_piece(throng.Piece.sphere((0, 0, 0), 1000))
    world.set_gravity_volumes([throng.GravityVolume("toward_point", radius=2000)])
    world.set_volumes([throng.Volume.hull([(4000, 0, 0), (6000, 2000, 0), (6000, -2000, 2000), (6000, -2000, -2000)])])
    kind = world.add_type(throng.CharacterDef())
    crowd = world.spawn(kind, world.scatter_under_gravity(20))
    swimmer = world.spawn(kind, [(5700, 0, 0)], gravity_directions=(1, 0, 0))
    world.wander(crowd)
    for _ in range(30):
        world.step(1 / 60)
    assert np.allclose(world.gravity_directions(crowd), world.feet(crowd) / -1002, atol=0.01)
    assert world.modes(swimmer)[0] == throng.Mode.SWIMMING
    world.set_gravity_direction(swimmer, (0, 1, 0))
    world.step(0.5)
    assert np.allclose(world.gravity_directions(swimmer), [(0, 1, 0)])
