"""Renders a scene small and jittered, as a sequence for `subtexel upscale`.

    blender -b shot.blend -P subtexel_render.py -- --output frames [--scale 2] [--frames A..B]

The scene's resolution becomes the size after upscaling. The .blend file is not changed.
"""

import argparse
import json
import math
import sys
import uuid
from pathlib import Path
from typing import Any

import bpy

Pair = tuple[float, float]

NARROWEST_FILTER = 0.01


def halton(index: int, base: int) -> float:
    """The `index`th number of the Halton sequence, from 0 to 1."""
    return (index % base + halton(index // base, base)) / base if index else 0.0


def jitter(index: int, scale: float) -> Pair:
    """How far to shift a frame's picture, in pixels to the right and down."""
    phase = 1 + index % math.ceil(8 * scale**2)
    return halton(phase, 2) - 0.5, halton(phase, 3) - 0.5


def camera_at(scene: Any, frame: int) -> Any:
    """The camera that the timeline's markers choose for a frame."""
    cuts = [m for m in scene.timeline_markers if m.camera and not m.camera.hide_render]
    cuts.sort(key=lambda marker: marker.frame)
    earlier = [marker for marker in cuts if marker.frame <= frame]
    return (earlier[-1:] or cuts or [scene])[0].camera


def prepare(scene: Any, scale: float) -> list[int]:
    """Sets the scene up to give what the upscaler needs, and returns the size to upscale to."""
    render = scene.render
    if render.engine == "BLENDER_WORKBENCH":
        sys.exit("error: Workbench has no Vector pass; use Cycles or EEVEE")
    sides = render.resolution_x, render.resolution_y
    output_size = [side * render.resolution_percentage // 100 for side in sides]
    # Rounding down must not take the ratio past the upscaler's limit of 3.
    render_size = [max(int(side / scale), math.ceil(side / 3)) for side in output_size]
    render.resolution_x, render.resolution_y = render_size
    render.resolution_percentage = 100

    for layer in scene.view_layers:
        layer.use = layer == bpy.context.view_layer
    bpy.context.view_layer.use_pass_combined = True
    bpy.context.view_layer.use_pass_z = True
    bpy.context.view_layer.use_pass_vector = True
    # Motion blur empties the Vector pass, and the rest would part the colour from the passes.
    render.use_motion_blur = False
    render.use_compositing = render.use_sequencer = False
    render.use_border = render.use_multiview = render.use_stamp = False

    # Each pixel must show one point; the upscaler does the anti-aliasing.
    render.filter_size = NARROWEST_FILTER
    if render.engine == "CYCLES":
        scene.cycles.pixel_filter_type = "BLACKMAN_HARRIS"
        scene.cycles.filter_width = NARROWEST_FILTER
        # Noise that differs from frame to frame averages out.
        scene.cycles.use_animated_seed = True

    image = render.image_settings
    if hasattr(image, "media_type"):  # Blender 5
        image.media_type = "MULTI_LAYER_IMAGE"
        # It fails to write several parts whose pixels are not square.
        image.use_exr_interleave = render.pixel_aspect_x != render.pixel_aspect_y
    image.file_format, image.color_depth, image.exr_codec = "OPEN_EXR_MULTILAYER", "16", "ZIP"
    return output_size


def file_name(frame: int) -> str:
    """A frame's file, named as Blender names it."""
    return f"{frame:04}.exr"


def temporary_beside(path: Path) -> Path:
    """A hidden name that no other machine of a farm will use."""
    return path.with_name(f".{uuid.uuid4().hex}{path.suffix}")


def write_manifest(scene: Any, folder: Path, output_size: list[int], scale: float) -> None:
    """Lists the whole shot, so that every machine of a farm writes the same file."""
    frames = []
    for index, frame in enumerate(range(scene.frame_start, scene.frame_end + 1)):
        entry: dict[str, Any] = {"input": file_name(frame), "jitter": list(jitter(index, scale))}
        if camera_at(scene, frame) != camera_at(scene, frame - 1):
            entry["reset"] = True
        frames.append(entry)
    manifest = {"version": 1, "output_size": output_size, "depth": "linear", "frames": frames}

    path = folder / "sequence.json"
    if path.exists() and json.loads(path.read_bytes()) != manifest:
        sys.exit(f"error: {path} is of another shot or scale; choose another folder")
    if not path.exists() and any(folder.glob("[!.]*.exr")):
        sys.exit(f"error: {folder} already holds other frames; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    temporary = temporary_beside(path)
    temporary.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    temporary.replace(path)


def lens_shift(render: Any, lens: Any, pixels: Pair) -> Pair:
    """The change of shift that moves the picture by `pixels`. Its unit is the fitted side."""
    pixel_height = render.pixel_aspect_y / render.pixel_aspect_x
    width, height = render.resolution_x, render.resolution_y * pixel_height
    side = {"HORIZONTAL": width, "VERTICAL": height, "AUTO": max(width, height)}[lens.sensor_fit]
    return -pixels[0] / side, pixels[1] * pixel_height / side


def render_frame(scene: Any, frame: int, pixels: Pair, path: Path) -> None:
    """Renders one frame, shifted by `pixels`, to a file that appears whole or not at all."""
    scene.frame_set(frame)
    camera = camera_at(scene, frame)
    if camera is None or camera.type != "CAMERA" or camera.data.type == "PANO":
        sys.exit(f"error: frame {frame} needs a perspective or orthographic camera")
    lens = camera.data
    camera.data = shifted = lens.copy()
    # A driver wins over the scene's own animation of the shift. It is the same in the frames
    # before and after, which keeps the jitter out of the Vector pass.
    changes = lens_shift(scene.render, lens, pixels)
    for name, change in zip(("shift_x", "shift_y"), changes, strict=True):
        driver = shifted.driver_add(name).driver
        driver.type, driver.expression = "SCRIPTED", f"{getattr(lens, name) + change:.12f}"
    temporary = temporary_beside(path)
    scene.render.filepath = str(temporary)
    try:
        bpy.ops.render.render(write_still=True)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
        camera.data = lens
        bpy.data.cameras.remove(shifted)


def frame_range(text: str) -> range:
    """Parses `A..B`, which includes B, or a single frame."""
    first, dots, last = text.partition("..")
    return range(int(first), int(last if dots else first) + 1)


def main(arguments: list[str]) -> None:
    """Renders the open scene as the command line's `arguments` ask."""
    if not bpy.app.background:
        raise RuntimeError("This changes the scene's settings, so run it with blender -b")
    parser = argparse.ArgumentParser(prog="subtexel_render.py", description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--scale", type=float, default=2.0, help="1 to 3 (default: 2)")
    parser.add_argument("--frames", type=frame_range, metavar="A..B", help="default: all")
    options = parser.parse_args(arguments)
    scene, folder = bpy.context.scene, options.output.resolve()
    shot = range(scene.frame_start, scene.frame_end + 1)
    frames = [frame for frame in shot if options.frames is None or frame in options.frames]
    if not 1 <= options.scale <= 3:
        parser.error("--scale must be from 1 to 3")
    if not frames:
        parser.error(f"--frames selects nothing; the frames are {shot[0]}..{shot[-1]}")

    write_manifest(scene, folder, prepare(scene, options.scale), options.scale)
    for frame in frames:
        pixels = jitter(shot.index(frame), options.scale)
        render_frame(scene, frame, pixels, folder / file_name(frame))
        print(f"Wrote {folder / file_name(frame)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
