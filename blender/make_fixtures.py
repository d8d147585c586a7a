"""Renders the tiny Blender files that the command line's tests read.

Run it once with each of bpy 4.5 and bpy 5, or with `blender -b -P`. It writes
crates/subtexel-cli/tests/fixtures/blender-VERSION/.
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import bpy

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))
import subtexel_render

OUTPUT_SIZE = 48, 32
# Names from 8 to 13 are out of order when sorted as text.
FRAMES = range(8, 14)


def build_scene() -> Any:
    """A glowing chequered card on clear film, which moves right and up by 1 and 0.5 small pixels
    in each frame."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = FRAMES[0], FRAMES[-1]
    scene.view_layers[0].name = "Vue n°1.001"
    render = scene.render
    render.engine, render.film_transparent = "CYCLES", True
    render.resolution_x, render.resolution_y = OUTPUT_SIZE
    scene.cycles.samples, scene.cycles.use_denoising = 4, False
    # Stamps would record this machine's name and paths.
    for stamp in dir(render):
        if stamp.startswith("use_stamp"):
            setattr(render, stamp, False)

    bpy.ops.object.camera_add(location=(0, 0, 10))
    scene.camera = bpy.context.object
    # The card's plane is then 24 units wide, one for each small pixel.
    scene.camera.data.lens = scene.camera.data.sensor_width * 10 / 24

    bpy.ops.mesh.primitive_plane_add(size=11, rotation=(0, 0, 0.3))
    card, material = bpy.context.object, bpy.data.materials.new("chequer")
    if material.node_tree is None:
        material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    chequer, glow = nodes.new("ShaderNodeTexChecker"), nodes.new("ShaderNodeEmission")
    chequer.inputs["Color1"].default_value = 0.9, 0.5, 0.1, 1
    links.new(chequer.outputs["Color"], glow.inputs["Color"])
    links.new(glow.outputs[0], nodes["Material Output"].inputs["Surface"])
    card.data.materials.append(material)
    for axis, speed in enumerate([1.0, 0.5]):
        card.driver_add("location", axis).driver.expression = f"(frame - 10) * {speed}"
    return scene


def render_plain(path: Path, frames: range, blur: bool = False, **passes: bool) -> None:
    """Renders as a user does without the script: smooth, unjittered, and here with DWA."""
    scene = build_scene()
    subtexel_render.prepare(scene, 2)
    scene.cycles.filter_width, scene.cycles.samples = 1.5, 32
    scene.render.image_settings.exr_codec = "DWAA"
    scene.render.use_motion_blur = blur
    for name, wanted in passes.items():
        setattr(scene.view_layers[0], name, wanted)
    scene.frame_start, scene.frame_end = frames[0], frames[-1]
    scene.render.filepath = str(path)
    bpy.ops.render.render(animation=True)


def render_reference(path: Path) -> None:
    """The last frame at full size, under a box filter, with no layers."""
    scene = build_scene()
    scene.cycles.pixel_filter_type, scene.cycles.samples = "BOX", 128
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "16"
    scene.render.filepath = str(path)
    scene.frame_set(FRAMES[-1])
    bpy.ops.render.render(write_still=True)


def main() -> None:
    """Replaces the fixtures of this version of Blender."""
    major, minor, _ = bpy.app.version
    folder = HERE.parent / f"crates/subtexel-cli/tests/fixtures/blender-{major}.{minor}"
    shutil.rmtree(folder, ignore_errors=True)
    build_scene()
    subtexel_render.main(["--output", str(folder / "jittered")])
    render_plain(folder / "plain/shot_#", FRAMES)
    render_plain(folder / "no-vector/####", FRAMES[:1], use_pass_vector=False)
    render_plain(folder / "no-depth/####", FRAMES[:1], use_pass_z=False)
    render_plain(folder / "blurred/####", FRAMES[:2], blur=True)
    render_reference(folder / "reference.exr")


if __name__ == "__main__":
    main()
