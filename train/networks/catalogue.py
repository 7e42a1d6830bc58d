"""From the settings `policy`, `hidden_layers` and `policy_kwargs` to a network."""

import itertools
from typing import Any

from runnerup.agents.policies.agent import Policy
from runnerup.agents.policies.kinds import Flat, OverEntities, OverFeatures, kind_named
from runnerup.agents.policies.weights_file import objective_in, plain_network
from runnerup.agents.structure.network import SCORER
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.envs.core.game import Game
from runnerup.train.networks.classes import TorchPolicy, class_network
from runnerup.train.networks.entities import EntityNetwork
from runnerup.train.networks.features import FeatureNetwork
from runnerup.train.networks.layered import FlatNetwork, LayeredNetwork, linear, perceptron
from runnerup.train.networks.modules import arrays_of, load_arrays
from runnerup.train.networks.network import Network
from runnerup.train.play.league import PAST
from runnerup.train.seeding import undisturbed
from runnerup.train.settings import ARCHITECTURE, Settings, validated_as

_NETWORKS: dict[type, type[LayeredNetwork[Any]]] = {
    Flat: FlatNetwork,
    OverEntities: EntityNetwork,
    OverFeatures: FeatureNetwork,
}
MOST_STORED_WEIGHTS = 240_000_000
_COPIES_OF_THE_WEIGHTS = 6  # The actor and the critic, each with Adam's two moments.


def network_for(game: Game, settings: Settings) -> Network:
    hidden_layers = [*settings.hidden_layers]
    if is_import_path(settings.policy):
        return class_network(game, settings.policy, hidden_layers, settings.policy_kwargs)
    return layered_network(game, settings.policy, hidden_layers)


def layered_network(
    game: Game, policy: str, hidden_layers: list[int], memory_size: int = 0
) -> LayeredNetwork[Any]:
    kind = kind_named(policy, game)
    inputs, outputs, summary, sizes = kind.sizes(game, hidden_layers[-1])
    actor = perceptron(inputs + memory_size, hidden_layers, outputs, last_gain=0.01)
    critic = perceptron(summary + memory_size, hidden_layers, 1, last_gain=1)
    parts = {name: linear(*sizes[name], 0.01 if name == SCORER else 2**0.5) for name in sizes}
    return _NETWORKS[type(kind)](game, policy, actor, critic, parts)


def stored_policy(description: Json, arrays: dict[str, Any], game: Game) -> Policy:
    """It imports whatever class the description names."""
    if not is_import_path(description["policy"]):
        return plain_network(description, arrays, game)
    named = {name: description[name] for name in ARCHITECTURE if name in description}
    settings = validated_as(Settings, named)
    with undisturbed():
        network = class_network(
            game, settings.policy, [*settings.hidden_layers], settings.policy_kwargs
        )
    load_arrays(network.module, arrays)
    return TorchPolicy(network, objective_in(description))


def check_size(game: Game, settings: Settings) -> None:
    """A run must not write a checkpoint that is too large to resume from."""
    if is_import_path(settings.policy):
        with undisturbed():
            weights = sum(each.size for each in arrays_of(network_for(game, settings)).values())
    else:
        sizes = kind_named(settings.policy, game).sizes(game, settings.hidden_layers[-1])
        layers = itertools.pairwise([sizes.inputs, *settings.hidden_layers, sizes.outputs])
        weights = sum((before + 1) * after for before, after in [*layers, *sizes.parts.values()])
    copies = _COPIES_OF_THE_WEIGHTS + (2 * settings.snapshots if PAST in settings.opponents else 0)
    if weights * copies > MOST_STORED_WEIGHTS:
        raise ValueError(
            f"the policy has {weights:,} weights, and a checkpoint holds them {copies} times: "
            f"that is over the network size limit of {MOST_STORED_WEIGHTS:,}"
        )
