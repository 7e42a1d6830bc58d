"""Gradient steps by Adam, or by SOAP (Vyas and others, arXiv 2409.11321)."""

from typing import Any

import pytorch_optimizer
import torch
from torch import Tensor, nn

from runnerup.base import checks
from runnerup.train.settings import ADAM, SOAP

SOAP_KEYWORDS: dict[str, Any] = {
    "betas": (0.9, 0.99),
    "weight_decay": 0.0,
    "precondition_frequency": 20,
    "max_precondition_dim": 512,  # The cost of an eigenbasis grows with the cube of its side.
}


class Soap(pytorch_optimizer.SOAP):  # type: ignore[misc]
    """Saved models name it by this path. On small layers, `tensordot` would take half its time."""

    def project(self, grad: Tensor, state: Any, project_type: str = "forward", **more: Any) -> Any:
        if grad.dim() != 2 or more["merge_dims"] or not all(map(torch.is_tensor, state["Q"])):
            return super().project(grad, state, project_type=project_type, **more)
        left, right = state["Q"]
        return left.T @ grad @ right if project_type == "forward" else left @ grad @ right.T


class Descent:
    """A network's optimiser, as our own learners use it.

    Args:
        optimizer: `adam` or `soap`.
        max_grad_norm: each gradient is clipped to this norm.
        momentum: Adam's first beta.
    """

    def __init__(
        self,
        network: nn.Module,
        optimizer: str = ADAM,
        max_grad_norm: float = 0.5,
        momentum: float = 0.9,
    ) -> None:
        self._parameters, self._max_grad_norm = [*network.parameters()], max_grad_norm
        self._optimizer: torch.optim.Optimizer
        if checks.one_of("optimizer", optimizer, [ADAM, SOAP]) == ADAM:
            self._optimizer = torch.optim.Adam(self._parameters, betas=(momentum, 0.999), eps=1e-5)
        else:
            betas = momentum, SOAP_KEYWORDS["betas"][1]
            keywords = SOAP_KEYWORDS | {"betas": betas}
            self._optimizer = Soap(self._parameters, **keywords)

    def step(self, loss: Tensor, learning_rate: float) -> None:
        """One step down the gradient of `loss`."""
        self._optimizer.param_groups[0]["lr"] = learning_rate
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._parameters, self._max_grad_norm)
        self._optimizer.step()

    def state_dict(self) -> dict[str, Any]:
        """The optimiser's."""
        return self._optimizer.state_dict()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore that."""
        self._optimizer.load_state_dict(state)
