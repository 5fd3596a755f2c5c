"""Navigation meshes, ability systems and animators without a world."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import throng

WEST, EAST = (-600, 0, 0), (600, 0, 0)
FLOOR = throng.Piece.box((-5000, -5000, -100), (5000, 5000, 0))
WALL = throng.Piece.box((-400, -25, 0), (400, 25, 300))
QUARTER_TURN = (0, 0, np.sqrt(0.5), np.sqrt(0.5))
RULES = """
attributes.Health = 100
[[effect]]
name = "poison"
duration = 5
period = 1
execute_on_application = false
granted_tags = ["State.Sick"]
modifiers = [{ attribute = "Health", op = "add", value = { function = "damage", inputs = ["target.Health"] } }]
"""


def walled_mesh(settings=None):
    """The wall lies across the way from WEST to EAST, from y = -300 to 500."""
    return throng.NavMesh([FLOOR, WALL], None, settings, positions=[(0, 0, 0), (0, 100, 0)], rotations=[(0, 0, 0, 1), QUARTER_TURN])


def test_a_mesh_of_pieces_answers_as_a_world_with_those_pieces(world):
    mesh = walled_mesh()
    world.add_piece(WALL, (0, 100, 0), QUARTER_TURN)
    kind = world.add_type(throng.CharacterDef())
    world.bake_navigation(kind)
    paths, points = mesh.find_paths(WEST, EAST)
    assert points.position == pytest.approx(world.find_paths(kind, WEST, EAST)[1].position, abs=0.01)
    assert paths.length == mesh.distances(WEST, EAST) == pytest.approx(2 * np.hypot(541, 334) + 118, abs=25)
    assert mesh.reachable([WEST, (9000, 0, 0)], EAST).tolist() == [True, False]
    assert mesh.walk_straight(WEST, EAST).position[0] == pytest.approx((-59, 0, 0), abs=6)
    assert mesh.nearest_points((-600, 0, 150), 200).position[0] == pytest.approx(WEST, abs=3)
    spots = mesh.random_points([WEST] * 50, 300, seed=3).position
    assert 200 < np.linalg.norm(spots - WEST, axis=1).max() <= 301
    assert len(mesh.polygons()) == mesh.stats.polygons == world.nav_mesh(kind).stats.polygons
    assert mesh.stats.area == pytest.approx(9932**2, rel=0.005)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: mesh.distances([WEST] * 50, EAST)[-1], range(4))) == [paths.length[0]] * 4


def test_a_mesh_takes_settings_costs_and_links(world):
    settings = throng.NavMeshDef(cell_size=25)
    settings.set_links([(-100, 0, 0)], [(100, 0, 0)])
    assert walled_mesh(settings).find_paths(WEST, EAST)[1].link.tolist() == [-1, 0, -1, -1]

    detour = pytest.approx(2 * np.hypot(400, 400) + 400, abs=50)
    settings = throng.NavMeshDef()
    settings.set_surface_costs([7], 10)
    mud = throng.Piece.box((-200, -400, 0), (200, 400, 10))
    assert throng.NavMesh([FLOOR, mud], settings=settings, surfaces=[0, 7]).distances(WEST, EAST) == detour
    settings.set_cost_volumes([(-200, -400, -10)], [(200, 400, 10)], 10)
    assert world.bake_nav_mesh(settings=settings).distances(WEST, EAST) == detour
    with pytest.raises(throng.Error, match="is 300"):
        walled_mesh(throng.NavMeshDef(cell_size=300))


def test_a_worlds_mesh_outlives_it():
    world = throng.World(threads=2)
    world.add_piece(FLOOR)
    mesh = world.bake_nav_mesh()
    world.add_piece(WALL, (0, 0, 0), QUARTER_TURN)
    del world
    assert mesh.distances([WEST] * 100, EAST) == pytest.approx(1200)


def test_an_ability_system_steps_as_a_worlds_does(world):
    def damage(batch):
        batch.results[:, 0] = batch.inputs[:, 0] * -0.5

    system = throng.AbilitySystem(threads=1)
    crowds = system.spawn(2), world.spawn(world.add_type(throng.CharacterDef()), [WEST, EAST])
    for owner, crowd in zip((system, world), crowds, strict=True):
        owner.add_calculation("damage", damage)
        owner.define_rules(RULES)
        owner.apply_effect(crowd[0], "poison")
        owner.step(2.5)
        assert owner.attribute(crowd, "Health").tolist() == [25, 100]
        assert owner.count_tag(crowd, "State").tolist() == [1, 0]
    system.remove(crowds[0][0])
    with pytest.raises(throng.StaleHandleError):
        system.attribute(crowds[0], "Health")
    with pytest.raises(TypeError):
        throng.AbilitySystem.count_tag(throng.Animator(), crowds[0], "State")


def test_an_animator_gives_the_manuals_worked_numbers():
    animator = throng.Animator(threads=1)
    clip = animator.add_clip(np.linspace(0, 1, 5), [(x, 0, 0) for x in (0, 20, 80, 160, 200)], warps=[throng.Warp(0, 1, "goal")])
    feet, who = np.zeros((2, 3)), animator.characters(1)
    animator.set_targets(who, "goal", (300, 100, 0))
    animator.play(who, clip)
    for x in (30, 120, 240, 300):
        animator.step(0.25, feet)
        [motion] = animator.root_motions()
        assert (motion.character, motion.kind) == (who[0], "played")
        feet[1] += motion.translation
        assert feet[1] == pytest.approx((x, x / 3, 0), abs=0.01)
    assert "clip_ended" in animator.events().kind

    animator.remove_targets(who, "goal")
    animator.play(who, clip)
    animator.step(0.25, feet, yaws=90)
    assert animator.root_motions().translation[0] == pytest.approx((0, 20, 0), abs=0.01)
    animator.forget(who)
    animator.step(0.25, feet)
    assert not animator.root_motions()


def test_an_animator_calls_a_modifier_and_is_collected_with_it():
    def play_halved():
        def halve(batch):
            batch.translation *= 0.5
            with pytest.raises(throng.Error, match="busy"):
                animator.forget(batch.character)

        animator = throng.Animator(threads=1)
        window = throng.Warp(0, 1, kind="custom", modifier=animator.add_modifier(halve))
        animator.play(animator.characters(0), animator.add_clip([0, 1], [(0, 0, 0), (200, 0, 0)], warps=[window]))
        animator.step(0.5, (0, 0, 0))
        assert animator.root_motions().translation.tolist() == [[50, 0, 0]]
        return weakref.ref(halve)

    modifier = play_halved()
    gc.collect()
    assert modifier() is None
