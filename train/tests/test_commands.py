import re
import subprocess
import sys

import torch
from conftest import ROOT
from safetensors.torch import load_file
from subtexel_train.network import Network
from subtexel_train.shader_constants import read_constants

SMALL = ["--crops", "4", "--cells", "8"]


def run(*arguments, launcher=()):
    command = [sys.executable, *launcher, "-m", "subtexel_train", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT / "train", capture_output=True, text=True, check=False)


def test_training_renders_resumes_and_exports_a_model_that_runs(subtexel, capture, tmp_path):
    shared = ["--work", tmp_path, "--clips", 2, "--size", "32x18", "--subtexel", subtexel, *SMALL]
    model = tmp_path / "model.safetensors"
    first = run("train", "--method", "lite", "--steps", 3, "-o", model, *shared)
    assert first.returncode == 0, first.stderr
    early = load_file(model)["layers.2.bias"].clone()

    two = ["-m", "torch.distributed.run", "--master-addr=127.0.0.1", "--nproc-per-node=2"]
    second = run("train", "--method", "lite", "--steps", 6, "-o", model, *shared, launcher=two)
    assert "going on from step 3" in second.stdout, second.stderr
    assert not torch.equal(early, load_file(model)["layers.2.bias"])

    subprocess.run(
        [subtexel, "upscale", capture, "--model", model, "-o", tmp_path / "o"], check=True
    )
    assert len(list((tmp_path / "o").glob("*.exr"))) == 16

    fitted = tmp_path / "constants.wgsl"
    assert run("fit-temporal", "--steps", 3, "--rate", 0.5, "-o", fitted, *shared).returncode == 0
    old, new = read_constants("temporal_constants.wgsl"), read_constants(str(fitted))
    assert old.keys() == new.keys() and old != new


def test_fine_tuning_improves_an_untrained_model(capture, tmp_path):
    torch.manual_seed(0)
    Network("lite").export(tmp_path / "start.safetensors")
    options = ["--model", tmp_path / "start.safetensors", "--steps", 60, "--rate", 0.02, *SMALL]
    result = run("fine-tune", capture, "--check", capture, "-o", tmp_path / "tuned", *options)
    before, after = map(float, re.findall(r"PSNR ([\d.]+)", result.stdout))
    assert after > before + 0.3


def test_bad_input_is_named(capture, tmp_path):
    (tmp_path / "sequence.json").write_text("{")
    for arguments, cause in [
        ([tmp_path], str(tmp_path)),
        ([tmp_path / "nothing"], "too few sequences"),
        ([capture], "crops are 80 pixels"),
    ]:
        result = run("fine-tune", *arguments, "-o", tmp_path / "tuned")
        assert result.returncode == 1 and cause in result.stderr, result.stderr
        assert "Traceback" not in result.stderr
    assert not (tmp_path / "tuned").exists()
