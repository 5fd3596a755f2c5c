"""Levels, clips and images from files, and compressed blocks."""

import struct
from pathlib import Path

import numpy as np
import pytest
import throng
from support import run, spawn

EXPORTS = Path(__file__).resolve().parents[2] / "tools/fixtures/exports"


def test_a_level_keeps_its_own_unit_unless_one_is_named():
    assert "UCX_Roof" in throng.node_names(EXPORTS / "keep.fbx")
    roof = throng.Piece.load(EXPORTS / "keep.fbx", nodes=["UCX_*"])
    np.testing.assert_allclose(roof.bounds, [(500, 100, 400), (700, 200, 400)], atol=0.01)
    np.testing.assert_allclose(throng.Piece.load(EXPORTS / "keep.fbx", unit_cm=100, nodes=["UCX_*"]).bounds[1][0], 70_000, atol=1)
    with pytest.raises(throng.Error, match="leaves no triangles"):
        throng.Piece.load(EXPORTS / "keep_draco.glb", nodes=["UCX_*"])


def test_a_clip_is_found_by_name(world):
    assert [name.rpartition("|")[2] for name in throng.clip_names(EXPORTS / "walker.fbx")] == ["Idle", "Walk"]
    hero = spawn(world, (0, 0))
    world.play(hero, world.load_clip(EXPORTS / "walker.fbx", "Walk"))
    run(world, 60)
    np.testing.assert_allclose(world.feet(hero)[0], (150, -40, 2.15), atol=0.3)


def test_blocks_and_a_dds_file_give_the_same_pixels(tmp_path):
    block = bytes([210, 0]) + (sum(code % 8 << 3 * code for code in range(16))).to_bytes(6, "little")
    expected = np.array([[210, 0, 180, 150], [120, 90, 60, 30]] * 2, np.uint8)
    (tmp_path / "a.dds").write_bytes(b"DDS " + struct.pack("<4I56x2I4s40x", 124, 0x1007, 4, 4, 32, 4, b"BC4U") + block)
    np.testing.assert_array_equal(throng.load_image(tmp_path / "a.dds"), expected)
    mask = throng.Mask(4, 4)
    mask.load(throng.Blocks(block, 4, 4, "bc4"))
    np.testing.assert_array_equal(mask.pixels(), expected)
    with pytest.raises(throng.Error, match="need 16"):
        throng.Mask(4, 4, range=throng.Blocks(block, 4, 4, "bc3"))
