"""Whether the agent that a run exports is the policy that it trains."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from scipy.special import log_softmax
from torch import Tensor

from runnerup.base.arrays import Bools, Floats
from runnerup.envs.core.game import Game
from runnerup.train.networks.modules import copy_of
from runnerup.train.networks.network import Network

_GAMES, _STEPS = 8, 4
_TOLERANCE = 0.01
_Module = TypeVar("_Module", bound=torch.nn.Module)


def noisy_copy(module: _Module) -> _Module:
    """An untrained policy is uniform whatever its layers."""
    probe = copy_of(module).cpu().eval()
    for parameter in probe.parameters():
        if parameter.is_floating_point():
            scale = max(parameter.shape[1:].numel(), 16) ** -0.5
            parameter.data += scale * torch.randn_like(parameter)
    return probe


@torch.no_grad()
def check_export(
    name: str,
    network: Network,
    play: Callable[[Floats, Bools], tuple[Tensor, dict[str, Tensor]]] | None = None,
) -> None:
    """`play` gives actions, and their log probabilities by each method that training calls."""

    def by_forward(observations: Floats, masks: Bools) -> tuple[Tensor, dict[str, Tensor]]:
        choice, _ = network.evaluate(observations, masks)
        return (actions := choice.sample()), {"forward": choice.log_prob(actions)}

    observations, masks = _decisions(network.game)
    actions, claims = (play or by_forward)(observations, masks)
    chosen = np.arange(len(masks)), actions.numpy().reshape(-1)
    if not masks[chosen].all():
        raise ValueError(f"the policy {name} plays actions that its masks forbid")
    logits = network.agent().network.logits(network.game, observations, masks, observations[:, :0])
    exported = log_softmax(np.where(masks, logits, -np.inf), axis=1)[chosen]
    for method, log_probs in claims.items():
        if not np.allclose(log_probs.reshape(-1), exported, _TOLERANCE, _TOLERANCE):
            raise ValueError(
                f"the policy {name} would not be exported as it is trained: its {method} differs "
                "from the play of a new one with the same state_dict"
            )


@torch.no_grad()
def check_serves(name: str, network: Network, games: list[Game]) -> None:
    """Now, and not in whichever rollout first has another number of players."""
    probe = noisy_copy(network)
    for game in games:
        try:
            probe.turn_to(game)
            probe.evaluate(*_decisions(game))
        except (ValueError, RuntimeError) as error:
            raise ValueError(
                f"player_counts has {game.num_players}, which the policy {name} can't play: {error}"
            ) from error


def _decisions(game: Game) -> tuple[Floats, Bools]:
    batch, seen, allowed = game.new_batch(_GAMES, seed=0), [], []
    for _ in range(_STEPS):
        seen.append(batch.observations[batch.to_act])
        allowed.append(batch.masks[batch.to_act])
        batch.step(batch.random_actions())
    return np.concatenate(seen), np.concatenate(allowed)
