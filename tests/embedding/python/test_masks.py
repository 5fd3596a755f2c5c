"""Brushes, regions, trails and the composite. The formulas are from docs/masks.md."""

import numpy as np
import pytest
import throng
from support import run, spawn


def test_an_image_brush_paints_a_region_that_is_reported():
    mask, tip = throng.Mask(200, 100, completion=0.0001), np.array([[255, 0], [255, 255]], np.uint8)
    mask.take_dirty_rects()
    mask.stamp((150, 20), size=4, strength=1, image=mask.add_brush_image(tip))
    np.testing.assert_array_equal(mask.pixels((148, 18, 4, 4)), tip.repeat(2, 0).repeat(2, 1))
    assert (mask.coverage((148, 18, 4, 4)).progress, mask.backend) == (0.75, "cpu")
    [(x, y, width, height)] = mask.take_dirty_rects()
    assert mask.pixels((x, y, width, height)).sum() == 12 * 255
    assert [mask.take_events(), mask.take_events()] == [(True, True), (False, False)]


def test_a_stroke_in_parts_and_in_a_view_paints_as_a_whole_one():
    points = np.array([(10, 10), (47, 30), (90, 15)])
    whole, parts, cursor = throng.Mask(100, 50), throng.Mask(100, 50), throng.StrokeCursor()
    whole.stroke(points, size=16)
    for point in points:
        parts.stroke(point * 2, size=32, view=(200, 100), cursor=cursor)
    assert whole.pixels().any()
    np.testing.assert_array_equal(parts.pixels(), whole.pixels())


def test_the_composite_follows_the_formula():
    random = np.random.default_rng(5)
    pixels, bounds = random.integers(0, 256, (2, 6, 9), dtype=np.uint8)
    cover, outside = random.integers(0, 256, (2, 6, 9, 4), dtype=np.uint8)
    picture, r = throng.composite(pixels, bounds, cover, outside), bounds[..., None] / 255
    np.testing.assert_allclose(picture[..., :3], (outside * (1 - r) + cover * 0.55 * r)[..., :3], atol=1)
    np.testing.assert_allclose(picture[..., 3], 255 - r[..., 0] * pixels, atol=1)
    assert throng.composite(pixels, size=(4, 2)).shape == (2, 4, 4)


def test_a_trail_completes_its_area_and_sends_the_event(world):
    world.define_rules('tags.listen = ["Event.Done"]')
    area = [(0, -50, -100), (400, 50, 100)]
    mask = world.set_mask(40, 10, 100, 1, image=np.full((1, 1), 255, np.uint8), area=area, completion=1, completed_event="Event.Done")
    hero, done = spawn(world, (0, 0)), []
    world.hold_input(hero, (1, 0, 0))
    for _ in range(60):
        run(world, 1)
        done += [world.feet(hero)[0, 0] for event in world.ability_events() if event.tag == "Event.Done"]
    assert done == [pytest.approx(360, abs=25)], "a square of 100 cm, stamped every 25"
    assert mask.pixels().min() == 255


def test_each_stamp_has_its_own_radii_size_and_strength():
    mask, expected = throng.Mask(64, 64), np.zeros((64, 64))
    mask.stamp([(10, 10), (40, 40)], shape="square", radii=[(2, 3), (5, 1)], strength=[1, 0.2])
    mask.stamp([(50, 10), (10, 50)], shape="square", size=[2, 4], strength=1)
    expected[7:13, 8:12] = expected[9:11, 49:51] = expected[48:52, 8:12] = 255
    expected[39:41, 35:45] = 51
    assert np.array_equal(mask.pixels(), expected)
