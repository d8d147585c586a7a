"""SOAP (Vyas et al., 2024): Adam along the eigenvectors of each matrix's gradient covariance.

On a network this small it ends a little better than Muon.
"""

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
SQUARE_MOMENTUM = 0.99


class _Moments:
    """Of one parameter. Only stacks of matrices are rotated."""

    def __init__(self, parameter: Tensor) -> None:
        self.mean, self.square = torch.zeros_like(parameter), torch.zeros_like(parameter)
        sides = parameter.shape[1:] if parameter.ndim == 3 else ()
        self.bases = [torch.eye(side).repeat(len(parameter), 1, 1) for side in sides]
        self.covariances = [1e-12 * basis for basis in self.bases]

    def direction(self, gradient: Tensor) -> Tensor:
        mean = self.mean.lerp_(gradient, 1 - MOMENTUM)
        if not self.bases:
            return self._normalised(mean, gradient)
        for covariance, factor in zip(self.covariances, (gradient, gradient.mT), strict=True):
            covariance.baddbmm_(factor, factor.mT, beta=SQUARE_MOMENTUM)
        left, right = self.bases
        return (
            left @ self._normalised(left.mT @ mean @ right, left.mT @ gradient @ right) @ right.mT
        )

    def _normalised(self, mean: Tensor, gradient: Tensor) -> Tensor:
        return mean / (self.square.lerp_(gradient**2, 1 - SQUARE_MOMENTUM).sqrt() + 1e-9)


class Optimiser:
    """Its learning rate is `rate`, which must start low: nothing corrects for bias."""

    def __init__(self, parameters: list[nn.Parameter]) -> None:
        self.trained = parameters
        self.rate = 0.0
        self._moments = [_Moments(parameter.detach()) for parameter in parameters]

    @torch.no_grad()
    def step(self, gradients: tuple[Tensor, ...]) -> None:
        """Moves each parameter against its gradient."""
        for parameter, gradient, moments in zip(
            self.trained, gradients, self._moments, strict=True
        ):
            parameter.sub_(self.rate * moments.direction(gradient))

    def turn(self) -> None:
        """Finds the eigenvectors again."""
        for moments in self._moments:
            for basis, covariance in zip(moments.bases, moments.covariances, strict=True):
                basis.copy_(torch.linalg.eigh(covariance).eigenvectors)
