"""The engine's side of crowd.py: tiles, paths and drawing. Nothing here knows of Throng."""

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

TILE = 64  # metres
CELLS = 16

Floats = NDArray[np.float64]


def make_mesh(parent: p3d.NodePath, vertices: Floats, colors: Floats, indices: NDArray[np.int64]) -> p3d.NodePath:
    layout = p3d.GeomVertexFormat()
    layout.addArray(p3d.GeomVertexArrayFormat("vertex", 3, p3d.Geom.NT_float32, p3d.Geom.C_point))
    layout.addArray(p3d.GeomVertexArrayFormat("color", 3, p3d.Geom.NT_float32, p3d.Geom.C_color))
    data = p3d.GeomVertexData("mesh", p3d.GeomVertexFormat.registerFormat(layout), p3d.Geom.UH_dynamic)
    for array, values in enumerate((vertices, colors)):
        data.modifyArray(array).modifyHandle().copyDataFrom(np.ascontiguousarray(values, np.float32))
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    triangles.setIndexType(p3d.Geom.NT_uint32)
    triangles.modifyVertices().modifyHandle().copyDataFrom(np.ascontiguousarray(indices, np.uint32))
    geom = p3d.Geom(data)
    geom.addPrimitive(triangles)
    node = p3d.GeomNode("mesh")
    node.addGeom(geom)
    path = parent.attachNewNode(node)
    path.setAttrib(p3d.ColorAttrib.makeVertex())
    return path


def build_tile(parent: p3d.NodePath, column: int, row: int) -> p3d.NodePath:
    steps = np.linspace(0, TILE, CELLS + 1)
    x, y = (axis.ravel() for axis in np.meshgrid(column * TILE + steps, row * TILE + steps))
    z = 1.4 * np.sin(x / 11) * np.cos(y / 14)
    shade = 0.9 + 0.09 * z + 0.08 * ((column + row) % 2)
    corners = np.arange((CELLS + 1) * CELLS).reshape(CELLS, -1)[:, :-1].reshape(-1, 1)
    indices = corners + (0, 1, CELLS + 2, 0, CELLS + 2, CELLS + 1)
    return make_mesh(parent, np.column_stack((x, y, z)), np.outer(shade, (0.25, 0.38, 0.24)), indices)


def triangles_of(mesh: p3d.NodePath) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
    geom = mesh.node().getGeom(0)
    vertices = np.frombuffer(geom.getVertexData().getArray(0).getHandle().getData(), np.float32).reshape(-1, 3)
    return vertices, np.frombuffer(geom.getPrimitive(0).getVertices().getHandle().getData(), np.uint32)


class Ring:
    """A closed road: a NURBS curve, sampled by distance."""

    def __init__(self, radius: float) -> None:
        knots = 16
        curve = p3d.NurbsCurveEvaluator()
        curve.reset(knots + 3)
        for index in range(knots + 3):
            angle = 2 * np.pi * index / knots
            reach = radius + 5 * np.sin(3 * angle)
            curve.setVertex(index, p3d.Vec3(reach * np.cos(angle), reach * np.sin(angle), 0))
        for index in range(curve.getNumKnots()):
            curve.setKnot(index, index)
        result, point = curve.evaluate(), p3d.Vec3()
        samples = []
        for t in np.linspace(result.getStartT(), result.getEndT(), 400):
            result.evalPoint(t, point)
            samples.append(complex(point.x, point.y))
        self.samples = np.array(samples)
        self.distances = np.concatenate(([0], np.cumsum(np.abs(np.diff(self.samples)))))
        self.length = float(self.distances[-1])

    def points(self, progress: Floats, outward: Floats) -> Floats:
        spots = np.interp(progress % 1 * self.length, self.distances, self.samples)
        spots *= 1 + outward / np.abs(spots)
        return np.column_stack((spots.real, spots.imag, np.zeros(len(spots))))


class Sprites:
    """One upright triangle a character, all in one mesh."""

    SHAPE = np.array([(-0.3, 0, 0), (0.3, 0, 0), (0, 0, 1.76)])

    def __init__(self, parent: p3d.NodePath, hues: Floats) -> None:
        colors = 0.78 + 0.22 * np.cos(2 * np.pi * (hues[:, None] + (0, 1 / 3, 2 / 3)))
        self.mesh = make_mesh(parent, np.zeros((3 * len(hues), 3)), colors.repeat(3, axis=0), np.arange(3 * len(hues)))
        self.mesh.node().setBounds(p3d.OmniBoundingVolume())
        self.mesh.node().setFinal(True)

    def place(self, feet: Floats, hidden: NDArray[np.bool_]) -> None:
        vertices = feet[:, None, :] + self.SHAPE * ~hidden[:, None, None]
        array = self.mesh.node().modifyGeom(0).modifyVertexData().modifyArray(0)
        array.modifyHandle().copyDataFrom(vertices.astype(np.float32))
