"""The octree's finer queries, Morton codes and avoidance, without a world."""

import numpy as np
import pytest
import throng


def test_pairs_and_cones_agree_with_brute_force():
    points = np.random.default_rng(3).integers(0, 1000, (500, 3))
    tree = throng.Octree()
    tree.rebuild(points)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    np.testing.assert_array_equal(tree.find_pairs(60.25), np.nonzero(np.triu(distances <= 60.25, 1)))
    offsets = points - (500.5, 500, 500)
    lengths = np.linalg.norm(offsets, axis=1)
    inside = np.flatnonzero((lengths <= 450) & (offsets[:, 1] >= lengths * np.cos(np.radians(40))))
    assert len(inside) > 10
    np.testing.assert_array_equal(tree.find_in_cones((500.5, 500, 500), (0, 1, 0), 450, 40)[1], inside)


def test_boxes_have_their_own_ids_which_a_query_may_ignore():
    tree = throng.Octree()
    tree.rebuild([(0, 0, 0), (100, 0, 0)], half_sizes=(20, 5, 5), ids=[7, 9], groups=[1, 2])
    [hit] = tree.cast_hits((-50, 0, 0), (1, 0, 0), ignored_ids=7)
    assert (hit.id, hit.distance, hit.normal) == (9, 130, (-1, 0, 0))
    assert tree.find_nearest([(0, 0, 0)] * 2, ignored_ids=[7, 9])[0].tolist() == [[9], [7]]
    assert tree.find_in_spheres([(50, 0, 0)] * 2, 31, groups=[2, 1])[1].tolist() == [9, 7]


def test_morton_codes_interleave_the_cells_bits():
    cells = np.random.default_rng(4).integers(0, 2**15, (100, 3))
    expected = sum((cells[:, axis] >> bit & 1) << 3 * bit + axis for axis in range(3) for bit in range(15))
    grid = (0, 0, 0), (2**16,) * 3, 15
    np.testing.assert_array_equal(throng.morton_encode(cells * 2 + 0.5, *grid), expected)
    np.testing.assert_array_equal(throng.morton_decode(expected, *grid), cells * 2 + 1)


def test_agents_that_meet_head_on_give_way_by_weight():
    avoidance, desired = throng.Avoidance(), np.array([(300, 0, 0), (-300, 0, 0)])
    feet = [(0, 0, 0), (300, 0, 0)]
    steered = avoidance.steer(feet, desired, desired, 0.1)
    assert steered[0, 1] > 0 > steered[1, 1], "both keep right"
    steered = avoidance.steer(feet, desired, desired, 0.1, weights=[np.inf, 1])
    assert steered[0] == pytest.approx(desired[0])
    assert steered[1, 1] < 0
    np.testing.assert_allclose(avoidance.steer(feet, desired, desired, 0.1, ranges=100), desired)
    avoidance.set_boundary((10, -500, 0), (10, 500, 0))
    assert avoidance.steer(feet[0], desired[0], desired[0], 0.1)[0, 0] * 0.1 <= 10


def test_a_2d_morton_grid_leaves_z_out():
    grid = {"min": (0, 0, 0), "max": (800, 800, 0), "depth": 3, "dimensions": 2}
    codes = throng.morton_encode([(550, 250, 9000)], **grid)
    assert codes.tolist() == [0b01_10_01]
    assert throng.morton_decode(codes, **grid).tolist() == [[550, 250, 0]]
    assert throng.morton_node_holding((450, 50, 0), (750, 350, 0), **grid) == (1, 1, ((400, 0, 0), (800, 400, 0)))


def test_an_octree_counts_and_still_finds_what_is_outside_its_box():
    tree = throng.Octree(threads=1)
    points = [(50, 50, 50), (-600, 0, 0), (600, 0, 0)]
    tree.rebuild(points, box=[(0, 0, 0), (700, 100, 100)])
    assert tree.outside_count == 1
    assert tree.find_in_spheres(points[1], 1)[1].tolist() == [1]
    tree.rebuild(points)
    assert tree.outside_count == 0


def test_scattering_keeps_to_an_area_and_clear_of_others(world):
    solid, area = throng.CharacterDef("crowd"), [(-200, -200, -50), (200, 200, 50)]
    first = world.scatter_in_area(5, solid, area=area)
    second = world.scatter_in_area(5, solid, area=area, occupied=first)
    assert np.abs(second).max() <= 200
    assert np.linalg.norm(first[:, None] - second, axis=2).min() > 1.99 * solid.radius


def test_placing_fills_the_nearest_ground_and_returns_those_who_fit(world):
    solid = throng.CharacterDef("crowd")
    feet = world.place(5, solid, around=(300, 0, 0), density=0.8, can_reach=(0, 0, 0), mesh=world.bake_nav_mesh(solid))
    assert len(feet) == 5
    assert np.abs(feet - (300, 0, 0)).max() < 250
    assert len(world.place(5, solid, area=[(-10, -10, -50), (10, 10, 50)])) == 1
