"""The twin of temporal.wgsl, with its constants as parameters."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .evidence import (
    Evidence,
    Method,
    longer_axis,
    luma,
    outer,
    sample_offsets,
    soft_step,
    straight_through,
    weigh,
)
from .shader_constants import read_constants, with_constants

CONSTANTS_FILE = "temporal_constants.wgsl"
FIXED = read_constants("temporal.wgsl")


@dataclass
class _Judgement:
    doubt: Tensor
    moving: Tensor
    aliasing: Tensor
    drift: Tensor


class Temporal(Method):
    """Starts from the constants that the shader has now."""

    memory_channels = 2

    def __init__(self) -> None:
        super().__init__()
        constants = read_constants(CONSTANTS_FILE)
        self.names = list(constants)
        self.logarithms = nn.Parameter(torch.tensor(list(constants.values())).log())

    def shader_text(self) -> str:
        """CONSTANTS_FILE, with the fitted values."""
        values = self.logarithms.exp().tolist()
        return with_constants(CONSTANTS_FILE, dict(zip(self.names, values, strict=True)))

    def blend(self, seen: Evidence) -> tuple[Tensor, Tensor, Tensor]:
        """See temporal.wgsl."""
        k = dict(zip(self.names, self.logarithms.exp().unbind(), strict=True))
        ratio = seen.cells.render_per_output
        area = ratio[:, :1] * ratio[:, 1:]
        judged = _judge(seen, k, area)
        confidence = seen.confidence / (1 + seen.confidence * judged.doubt)
        in_doubt = soft_step(judged.doubt, 1)
        pull = soft_step(k["CLAMP_BY_DOUBT"] * judged.doubt, 1)
        history = seen.history.lerp(seen.history.clamp(seen.low, seen.high), pull[:, None])

        x, y = (
            torch.exp2(-k["SAMPLE_FOCUS"] * (to[:, :, 1:] / ratio[:, axis, None, None]) ** 2)
            for axis, to in enumerate(sample_offsets(seen.cells))
        )
        nearness = outer(x, y)
        wariness = soft_step(k["GLARE_IN_DOUBT"] * in_doubt, 1)
        held = luma(history.abs())
        base = k["GLARE_FLOOR"] * seen.brightness + held
        glare = base[:, :, None] + wariness[:, :, None] * luma(seen.inner.abs())[:, None]
        weights = nearness * (base + wariness * held)[:, :, None] / glare
        gathered = weights.sum(2)
        correction = k["CORRECTION_AT_REST"].lerp(k["CORRECTION_IN_MOTION"], judged.moving)
        correction = correction * soft_step(confidence, k["CORRECTION_CONFIDENCE"])
        smooth_weight = k["SMOOTH_WEIGHT_IN_DOUBT"] * in_doubt + 1e-12
        total = (
            (confidence + correction * gathered)[:, None] * history
            + weigh(seen.inner, weights)
            - correction[:, None] * weigh(seen.expected, weights)
            + smooth_weight[:, None] * seen.interpolated
        )
        colors = seen.within_reach(
            total / (confidence + gathered + smooth_weight)[:, None], history
        )

        colors = torch.where(seen.has_history[:, None] > 0, colors, seen.interpolated)

        ripeness = (confidence / (area * k["SETTLING_CONFIDENCE"])) ** 4
        rate = k["SETTLING_RATE"] * (1 - seen.cells.repeats)
        settling = rate * soft_step(ripeness, 1) * (1 - judged.moving)
        grown = confidence * (1 + settling) + nearness.sum(2) + k["CONFIDENCE_GAIN"] * area
        memory = _to_bits(judged.aliasing, judged.drift)
        return colors, grown.minimum(k["MAX_CONFIDENCE"] * area), memory


def _energy(difference: Tensor) -> Tensor:
    return luma(difference * difference)


def _judge(seen: Evidence, k: dict[str, Tensor], area: Tensor) -> _Judgement:
    misses, valid = seen.inner - seen.expected, seen.has_history
    mean_miss = misses.mean(2, keepdim=True)
    span = _energy(seen.high - seen.low)
    detail = _energy(seen.history - seen.history_mean).mean(1, keepdim=True)
    scale = seen.brightness**2
    on_edge = soft_step(seen.layers.relief, k["EDGE_OCTAVES"])

    remembered, old_drift = seen.memory.split(1, 1)
    remembered = remembered.clamp_min(2 ** FIXED["MEMORY_LOWEST_OCTAVE"])
    ripe = soft_step(seen.confidence.mean(1, keepdim=True), k["DETAIL_CONFIDENCE"] * area)
    aliasing = (
        k["RANGE_ALIASING"] * span + k["DETAIL_ALIASING"] * ripe**2 * detail + remembered * scale
    )
    aliasing = aliasing * (1 + k["EDGE_ALIASING"] * on_edge)

    lean = soft_step(luma(mean_miss) * aliasing.rsqrt(), k["DRIFT_MISS"]) * valid
    drift = old_drift.lerp(lean, k["DRIFT_RATE"])
    drifting = k["DRIFT_DOUBT"] * drift**2 + k["REPEAT_DOUBT"] * (old_drift * lean).clamp_min(0)

    gap = seen.motion_gap
    jump = soft_step(gap * gap, k["UNCOVERED_MOTION"])
    moving = soft_step(longer_axis(seen.layers.motion) + gap, k["REST_MOTION"])
    alertness = k["MEAN_DOUBT"] * (moving + k["SURPRISE_AT_REST"] * (1 - moving))
    surprise = (alertness * _energy(mean_miss) / aliasing).clamp_max(FIXED["MAX_SURPRISE"])
    held = seen.history.mean(2, keepdim=True)
    stray = _energy(held - held.clamp(seen.low, seen.high)) / aliasing
    doubts = (
        k["STRAY_DOUBT"] * stray.clamp_max(FIXED["MAX_SURPRISE"])
        + seen.blur * (k["BLUR_DOUBT"] + k["DETAIL_DOUBT"] * detail / aliasing)
        + k["UNCOVERED_DOUBT"] * (seen.depth_gap > 0) * jump
        + k["TURN_DOUBT"] * soft_step(gap, 1)
        + k["JOLT_DOUBT"] * jump * soft_step(_energy(mean_miss), span + 1e-12)
        + k["PARALLAX_DOUBT"] * soft_step(seen.layers.slides.amax(1, True), k["PARALLAX_MOTION"])
        + drifting * (moving + k["DRIFT_AT_REST"] * (1 - moving))
        + surprise * (1 + k["SURPRISE_GROWTH"] * surprise)
    )
    doubt = doubts * area ** k["DOUBT_BY_AREA"] * valid * (1 - seen.cells.repeats)

    miss = _energy(misses).mean(1, keepdim=True) * valid
    scatter = k["RANGE_MEMORY"] * span + k["SAMPLE_MEMORY"] * miss
    observed = (scatter * (1 + k["EDGE_MEMORY"] * on_edge) / scale).clamp_max(FIXED["MAX_MEMORY"])
    credible = k["MEMORY_GROWTH"] * remembered + k["MEMORY_START"] + k["EDGE_CREDIT"] * on_edge**2
    observed = torch.where(valid > 0, observed.minimum(credible), observed)
    running = remembered.lerp(observed, k["MEMORY_RATE"].maximum(1 - valid))
    return _Judgement(doubt, moving, running / (1 + k["FORGET_BY_DOUBT"] * doubt), drift)


def _to_bits(memory: Tensor, drift: Tensor) -> Tensor:
    steps, lowest = FIXED["MEMORY_STEPS_PER_OCTAVE"], FIXED["MEMORY_LOWEST_OCTAVE"]
    code = ((memory.detach().log2() - lowest) * steps).round().clamp(0, 127)
    most = FIXED["DRIFT_STEPS"]
    drift_code = (drift * most * FIXED["DRIFT_ROUNDING"]).clamp(-most, most).trunc()
    rounded = torch.cat([torch.exp2(code / steps + lowest), drift_code / most], 1)
    return straight_through(torch.cat([memory, drift], 1), rounded)
