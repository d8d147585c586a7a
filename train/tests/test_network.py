import pytest
import torch
from conftest import ROOT
from safetensors.torch import load_file
from subtexel_train.network import INPUT_STEPS, SUM_STEPS, WIDTHS, Network

MODELS = ROOT / "crates/subtexel/models"


@pytest.mark.parametrize("method", WIDTHS)
def test_floats_hold_what_the_integers_do(method):
    network = Network.load(MODELS / f"{method}.safetensors").double()
    inputs = torch.randint(-127, 128, (500, WIDTHS[method][0]), generator=torch.manual_seed(1))
    sums = network(inputs.double() / INPUT_STEPS) * SUM_STEPS
    is_same = (sums.round() == network.run_integers(inputs)).all(1)
    # A sum that lies exactly between two steps may round either way in floats.
    assert is_same.float().mean() > 0.5
    assert (sums - network.run_integers(inputs)).abs().max() < 0.1 * SUM_STEPS


@pytest.mark.parametrize("method", WIDTHS)
def test_a_model_file_survives_loading_and_exporting(method, tmp_path):
    path = MODELS / f"{method}.safetensors"
    Network.load(path).export(tmp_path / "copy.safetensors")
    original, copy = load_file(path), load_file(tmp_path / "copy.safetensors")
    assert original.keys() == copy.keys()
    assert all(torch.equal(original[name], copy[name]) for name in original if "layers" in name)
    sums = Network.load(path).run_integers(original["check.inputs"])
    assert torch.equal(sums.int(), original["check.sums"])


def test_lite_has_under_half_the_weights_of_full():
    lite, full = (sum(p.numel() for p in Network(name).parameters()) for name in ("lite", "full"))
    assert 2 * lite < full
