"""The optimiser, written so that a whole step can be captured in a CUDA graph.

Matrices follow Muon (Jordan et al., 2024), which orthogonalises their momentum and trains these
small networks several times sooner than Adam does. Everything else follows Adam.
"""

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
SQUARE_MOMENTUM = 0.98
WEIGHT_DECAY = 0.02
# Brings the size of Muon's steps to that of Adam's.
MUON_STEP = 0.25
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Optimiser(nn.Module):
    """Its state is its buffers, and its learning rate is the tensor `rate`."""

    rate: Tensor

    def __init__(self, parameters: list[nn.Parameter]) -> None:
        super().__init__()
        self.trained = parameters
        self.register_buffer("rate", parameters[0].new_zeros(()))
        for index, parameter in enumerate(parameters):
            self.register_buffer(f"mean{index}", torch.zeros_like(parameter))
            # Starting high damps the first steps, in place of Adam's bias correction.
            self.register_buffer(f"square{index}", torch.full_like(parameter, 1e-4))

    @torch.no_grad()
    def step(self, gradients: list[Tensor]) -> None:
        """Moves each parameter against its gradient."""
        for index, (parameter, gradient) in enumerate(zip(self.trained, gradients, strict=True)):
            mean = self.get_buffer(f"mean{index}").lerp_(gradient, 1 - MOMENTUM)
            if parameter.ndim == 2:
                size = MUON_STEP * max(parameter.shape) ** 0.5
                update = size * _orthogonalise(gradient.lerp(mean, MOMENTUM))
                update += WEIGHT_DECAY * parameter
            else:
                square = self.get_buffer(f"square{index}")
                update = mean / (square.lerp_(gradient**2, 1 - SQUARE_MOMENTUM).sqrt() + 1e-8)
            parameter.sub_(self.rate * update)


def _orthogonalise(matrix: Tensor) -> Tensor:
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
