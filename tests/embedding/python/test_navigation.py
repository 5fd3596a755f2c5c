"""Orders, costs, links and queries."""

import numpy as np
import pytest
import throng
from support import run, spawn

WEST, EAST = (-600, 0, 0), (600, 0, 0)


@pytest.fixture
def walled(world):
    world.add_piece(throng.Piece.box((-10, -5000, 0), (10, 5000, 300)))
    return world


def test_a_link_off_the_mesh_is_refused_unless_it_is_optional(walled):
    with pytest.raises(throng.Error, match="link 0 ends at"):
        walled.set_links([(-60, 0, 0)], [(1e5, 0, 0)])
    walled.set_links([(-60, 0, 0)], [(1e5, 0, 0)], optional=[True])


def test_a_character_hears_of_no_way_and_then_takes_a_link(walled):
    walker = spawn(walled, WEST[:2])
    walled.navigate(walker, EAST)
    assert [event.kind for event in run(walled, 1)] == ["no_way"]
    assert walled.read_navigation(walker).state.tolist() == ["no_way"]
    walled.set_links([(-60, 0, 0)], [(60, 0, 0)], kind="host")
    assert "took_link" in [event.kind for event in run(walled, 120)]
    walled.teleport(walker, (60, 0, 2.15))
    hound = spawn(walled, (900, 900))
    walled.chase(hound, walker)
    assert [event.kind for event in run(walled, 180)].count("arrived") == 2


def test_queries_heed_cost_volumes(world):
    kind = world.add_type(throng.CharacterDef())
    with pytest.raises(throng.Error, match="no navigation mesh yet"):
        world.reachable(kind, WEST, EAST)
    world.bake_navigation(kind)
    world.set_cost_volumes([(-200, -400, 0)], [(200, 400, 10)], 10)
    [length, missing] = world.path_lengths(kind, [WEST, WEST], [EAST, (0, 9000, 0)])
    assert (length, missing) == (pytest.approx(2 * np.hypot(400, 400) + 400, abs=50), np.inf)
    paths, points = world.find_paths(kind, [WEST, EAST], [EAST, (700, 0, 0)])
    assert paths.point_count.tolist() == [4, 2]
    assert points.position[-1] == pytest.approx((700, 0, 0), abs=0.2)
    assert world.walk_straight(kind, WEST, (-600, 9000, 0)).position[0][1] == pytest.approx(4965, abs=10)
    assert world.nearest_nav_points(kind, (0, 0, 900), 100).found.tolist() == [False]
    assert len(set(world.nav_polygons(kind).island)) == 1
