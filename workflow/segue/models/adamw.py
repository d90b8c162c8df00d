"""AdamW over plain tensors. torch's own class first imports its compiler, which costs every job over a second."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.optim.adamw import adamw

SECOND_MOMENTUM, EPSILON = 0.999, 1e-8


class AdamW:
    def __init__(self, parameters: Iterable[Tensor], weight_decay: float) -> None:
        self.parameters, self.weight_decay = list(parameters), weight_decay
        self.means, self.squares = ([torch.zeros_like(each) for each in self.parameters] for _ in range(2))
        self.steps = [torch.zeros((), device=each.device) for each in self.parameters]

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], rate: float, momentum: float = 0.9) -> None:
        # The fused kernel takes a gradient's memory as it lies.
        gradients = [each.contiguous() for each in gradients]
        adamw(
            self.parameters, gradients, self.means, self.squares, [], self.steps, fused=True, amsgrad=False,
            beta1=momentum, beta2=SECOND_MOMENTUM, lr=rate, weight_decay=self.weight_decay, eps=EPSILON, maximize=False,
        )  # fmt: skip
