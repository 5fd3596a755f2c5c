"""The engine's side of siege.py: meshes, the sun and instanced figures, in metres. Nothing here calls Throng."""

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase
from numpy.typing import ArrayLike, NDArray

Color = tuple[float, float, float, float]
Box = tuple[int, tuple[float, float, float], tuple[float, float, float], Color]  # a joint, a centre, a size and a paint

SKY = (0.72, 0.81, 0.9)
TO_SUN = p3d.Vec3(0.7, -0.16, 0.7).normalized()
INSTANCE_BYTES = 64
PAINT, LEVEL, TIMBER = range(3)  # as in surface.frag
BODY, LEFT_THIGH, RIGHT_THIGH, LEFT_SHIN, RIGHT_SHIN, LEFT_ARM, RIGHT_ARM = range(7)  # as in figure.vert

LIVERY, HELMET, HOSE = (0, 0, 0, 1), (0.3, 0.32, 0.36, 0.1), (0.1, 0.08, 0.06, 0.1)
BOOT, SKIN, STEEL = (0.06, 0.03, 0.02, 0), (0.7, 0.4, 0.26, 0), (0.55, 0.57, 0.6, 0)
TRUNK: Box = (BODY, (0, 0, 1.12), (0.42, 0.26, 0.68), LIVERY)
SWORD: Box = (RIGHT_ARM, (0.28, 0.42, 0.88), (0.03, 0.8, 0.08), STEEL)
NEAR_FIGURE: list[Box] = [
    TRUNK,
    SWORD,
    (BODY, (0, 0.01, 1.56), (0.2, 0.21, 0.2), SKIN),
    (BODY, (0, -0.01, 1.7), (0.25, 0.26, 0.16), HELMET),
    (LEFT_THIGH, (-0.11, 0, 0.65), (0.17, 0.19, 0.46), HOSE),
    (RIGHT_THIGH, (0.11, 0, 0.65), (0.17, 0.19, 0.46), HOSE),
    (LEFT_SHIN, (-0.11, 0, 0.23), (0.14, 0.17, 0.46), BOOT),
    (RIGHT_SHIN, (0.11, 0, 0.23), (0.14, 0.17, 0.46), BOOT),
    (LEFT_ARM, (-0.28, 0, 1.14), (0.12, 0.13, 0.58), (0.2, 0.2, 0.2, 0.5)),
    (RIGHT_ARM, (0.28, 0, 1.14), (0.12, 0.13, 0.58), (0.2, 0.2, 0.2, 0.5)),
    (LEFT_ARM, (-0.36, 0.04, 0.98), (0.05, 0.42, 0.52), (0.8, 0.75, 0.6, 0.8)),
]
FAR_FIGURE: list[Box] = [
    TRUNK,
    SWORD,
    (BODY, (0, 0, 1.62), (0.24, 0.25, 0.32), HELMET),
    (LEFT_THIGH, (-0.11, 0, 0.44), (0.17, 0.19, 0.88), HOSE),
    (RIGHT_THIGH, (0.11, 0, 0.44), (0.17, 0.19, 0.88), HOSE),
]
# The corners of a box count Z fastest.
BOX_TRIANGLES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])[:, (0, 1, 2, 0, 2, 3)]


def make_mesh(parent: p3d.NodePath, indices: ArrayLike, **columns: NDArray[Any]) -> p3d.NodePath:
    layout = p3d.GeomVertexFormat()
    for name, values in columns.items():
        contents = p3d.Geom.C_point if name == "vertex" else p3d.Geom.C_other
        layout.addArray(p3d.GeomVertexArrayFormat(name, values.shape[1], p3d.Geom.NT_float32, contents))
    data = p3d.GeomVertexData("mesh", p3d.GeomVertexFormat.registerFormat(layout), p3d.Geom.UH_static)
    for array, values in enumerate(columns.values()):
        data.modifyArray(array).modifyHandle().copyDataFrom(np.ascontiguousarray(values, np.float32))
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    triangles.setIndexType(p3d.Geom.NT_uint32)
    triangles.modifyVertices().modifyHandle().copyDataFrom(np.ascontiguousarray(indices, np.uint32))
    geom = p3d.Geom(data)
    geom.addPrimitive(triangles)
    node = p3d.GeomNode("mesh")
    node.addGeom(geom)
    return parent.attachNewNode(node)


def make_figure(parent: p3d.NodePath, boxes: list[Box]) -> p3d.NodePath:
    joints, centers, sizes, paints = (np.array(column) for column in zip(*boxes, strict=True))
    corners = centers[:, None] + sizes[:, None] * list(itertools.product((-0.5, 0.5), repeat=3))
    indices = BOX_TRIANGLES.ravel() + 8 * np.arange(len(boxes))[:, None]
    figure = make_mesh(parent, indices, vertex=corners.reshape(-1, 3), paint=paints.repeat(8, 0), joint=joints.repeat(8)[:, None])
    figure.node().setBounds(p3d.OmniBoundingVolume())  # the instances have been culled already
    figure.node().setFinal(True)
    return figure


def load_shader(vertex: str) -> p3d.Shader:
    folder = Path(__file__).parent
    return p3d.Shader.make(p3d.Shader.SL_GLSL, (folder / vertex).read_text(), (folder / "surface.frag").read_text())


class Renderer:
    def __init__(self, size: tuple[int, int], on_screen: bool) -> None:
        settings = [f"win-size {size[0]} {size[1]}", "audio-library-name null", "gl-version 3 3", "textures-power-2 none"]
        settings += ["framebuffer-multisample 1", "multisamples 4"] if on_screen else ["window-type offscreen", "load-display p3headlessgl"]
        p3d.loadPrcFileData("", "\n".join(settings))
        self.base = ShowBase()
        self.base.disableMouse()
        self.base.setBackgroundColor(*SKY, 1)
        self.base.camLens.setFov(60)
        self.base.camLens.setNearFar(0.5, 1000)
        self.root, self.camera = self.base.render, self.base.camera
        self.root.setAntialias(p3d.AntialiasAttrib.MMultisample)

        self.sun = self.root.attachNewNode(p3d.DirectionalLight("sun"))
        self.sun.node().setShadowCaster(True, 2 * size[0], 2 * size[0])
        self.sun.node().setInitialState(p3d.RenderState.makeEmpty())
        self.sun.node().getLens().setFilmSize(120)
        self.sun.node().getLens().setNearFar(-100, 100)
        self.sun.lookAt(p3d.Point3(-TO_SUN))
        self.sun.setY(-25)
        self.root.setLight(self.sun)

        self.trodden = p3d.Texture("trodden")
        self.trodden.setWrapU(p3d.SamplerState.WM_clamp)
        self.trodden.setWrapV(p3d.SamplerState.WM_clamp)
        self.root.setShader(load_shader("scenery.vert"))
        self.root.setShaderInputs(toSun=TO_SUN, sky=SKY, trodden=self.trodden)
        self.show_trodden(np.zeros((1, 1), np.uint8), 1)

        self.instances = p3d.Texture("instances")
        self.capacity = 0
        self.crowd = self.root.attachNewNode("crowd")
        self.crowd.setShader(load_shader("figure.vert"))
        self.crowd.setShaderInputs(instances=self.instances, material=PAINT)
        self.figures = [make_figure(self.crowd, boxes) for boxes in (NEAR_FIGURE, FAR_FIGURE)]

    def add_scenery(self, vertices: NDArray[np.float64], triangles: NDArray[np.uint32], material: int) -> p3d.NodePath:
        mesh = make_mesh(self.root, triangles, vertex=vertices)
        mesh.setShaderInput("material", material)
        return mesh

    def dress(self, liveries: dict[int, Color], strike_clip: int, fall_clip: int) -> None:
        """By the indices that instances have. A livery's alpha is the figure's scale, and other types are hidden."""
        colors = [p3d.Vec4(*liveries.get(index, (0, 0, 0, 0))) for index in range(8)]
        self.crowd.setShaderInputs(liveries=colors, strikeClip=strike_clip, fallClip=fall_clip)

    def show_trodden(self, pixels: NDArray[np.uint8], metres: float) -> None:
        """A square about the origin, with Y along its rows."""
        self.trodden.setup2dTexture(pixels.shape[1], pixels.shape[0], p3d.Texture.T_unsigned_byte, p3d.Texture.F_red)
        self.trodden.setRamImage(pixels)
        self.root.setShaderInput("troddenSize", float(metres))

    def view_projection(self) -> NDArray[np.float32]:
        return np.array(self.root.getMat(self.base.cam) * self.base.camLens.getProjectionMat(), np.float32)

    def instance_buffer(self, count: int) -> memoryview:
        """Room for at least so many, which is sent to the GPU with the next frame."""
        if count > self.capacity:
            self.capacity = 2 * count
            texels = self.capacity * INSTANCE_BYTES // 16
            self.instances.setupBufferTexture(texels, p3d.Texture.T_int, p3d.Texture.F_rgba32i, p3d.GeomEnums.UH_stream)
        return memoryview(self.instances.modifyRamImage())

    def show_bands(self, bands: Iterable[tuple[int, int]]) -> None:
        """Each is the first of its instances, and their count."""
        for figure, (first, count) in zip(self.figures, bands, strict=True):
            figure.setShaderInput("first", first)
            figure.setInstanceCount(count)
            if count > 0:
                figure.show()
            else:
                figure.hide()  # to Panda3D, a count of 0 means one

    def picture(self) -> p3d.Texture:
        self.base.graphicsEngine.renderFrame()
        return self.base.win.getScreenshot()
