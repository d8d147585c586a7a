"""The trainer and the shaders must give the same pictures."""

import subprocess

import numpy as np
import OpenEXR
import pytest
import torch
from conftest import ROOT
from subtexel_train.library import Library
from subtexel_train.network import Network
from subtexel_train.neural import Neural
from subtexel_train.scores import display_error, mean_square, score
from subtexel_train.sequences import read_clip
from subtexel_train.temporal import Temporal


def twin(name):
    if name == "temporal":
        return Temporal()
    return Neural(Network.load(ROOT / f"crates/subtexel/models/{name}.safetensors"))


def read_picture(path):
    channels = OpenEXR.File(str(path), separate_channels=True).channels()
    return torch.from_numpy(np.stack([channels[name].pixels for name in "RGB"])).float()


@pytest.mark.parametrize("name", ["temporal", "lite", "full"])
def test_a_sequence_scores_alike_on_the_gpu(name, subtexel, capture, tmp_path):
    subprocess.run([subtexel, "upscale", capture, "--method", name, "-o", tmp_path], check=True)
    pictures = torch.stack([read_picture(path) for path in sorted(tmp_path.glob("*.exr"))])
    clip = read_clip(capture)
    references = torch.from_numpy(clip.references).movedim(-1, 1).float()
    on_gpu = float(-10 * mean_square(display_error(pictures, references)).log10().mean())

    psnr, _ = score(twin(name), Library([clip], torch.device("cpu")), 0, last=len(pictures))
    assert psnr == pytest.approx(on_gpu, abs=0.1)
