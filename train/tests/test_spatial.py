"""The spatial trainer. `cargo test` holds the shader to the picture that it exports."""

import random
import subprocess
import sys

import torch
from conftest import ROOT
from safetensors.torch import load_file
from subtexel_train.spatial.network import CENTRE, CHECK_OUTPUTS, Network
from subtexel_train.spatial.samples import draw_samples

MODEL = ROOT / "crates/subtexel/models/spatial.safetensors"


def test_the_built_in_model_still_gives_its_own_check_picture():
    tensors = load_file(MODEL)
    for name, size in CHECK_OUTPUTS.items():
        picture = Network.load(MODEL).enlarge(tensors["check.input"].permute(2, 0, 1), size)
        torch.testing.assert_close(picture.permute(1, 2, 0), tensors[f"check.{name}"])


def test_each_view_says_where_its_true_pixel_lies():
    # On a ramp, the true pixel is the patch's centre plus the offset times the slope.
    rows, columns = torch.meshgrid(torch.arange(64), torch.arange(64), indexing="ij")
    ramp = (2 * (rows + columns)).expand(3, -1, -1).byte()
    dice = random.Random(0)
    torch.manual_seed(0)
    for _ in range(20):
        samples = draw_samples(ramp, 4000, dice)
        patch = samples.patch[..., 0].float()
        slope = torch.stack([patch[..., CENTRE + i] - patch[..., CENTRE - i] for i in (1, 5)], 2)
        guess = patch[..., CENTRE] + (slope / 2 * samples.offset).sum(2)
        assert (guess - samples.truth[:, :1]).abs().median() <= 0.5


def test_one_command_renders_trains_and_exports_a_useful_model(subtexel, tmp_path):
    model = tmp_path / "model.safetensors"
    options = "--scenes 2 --height 54 --draws 12 --steps 300 --batch 256"
    paths = ["--subtexel", subtexel, "--work", tmp_path / "work", "-o", model]
    command = [sys.executable, "-m", "subtexel_train.spatial", *options.split(), *paths]
    result = subprocess.run(
        command, cwd=ROOT / "train", capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    drawings = next(line for line in result.stdout.splitlines() if line.startswith("drawings"))
    assert float(drawings.split(" 2x ")[1].split()[0]) > 1, drawings
    assert load_file(model).keys() == load_file(MODEL).keys()
