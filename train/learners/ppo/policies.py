"""The Stable-Baselines3 policy for each kind of network, and the network that such a policy is."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import Tensor, nn

from runnerup.agents.policies.kinds import ENTITIES, FLAT, OverEntities, kinds_in
from runnerup.base.arrays import Bools, Floats
from runnerup.base.importing import imported, is_import_path, with_classes_imported
from runnerup.envs.core.game import Game
from runnerup.train.networks.classes import PolicyClassNetwork, sb3_layers
from runnerup.train.networks.features import FeatureNetwork
from runnerup.train.networks.layered import FlatNetwork
from runnerup.train.networks.network import Network
from runnerup.train.networks.probing import check_export, noisy_copy
from runnerup.train.policies.features import FeaturePolicy
from runnerup.train.policies.module import ModulePolicy
from runnerup.train.settings import Settings


def policy_for(game: Game, settings: Settings) -> tuple[type[MaskableActorCriticPolicy], Any]:
    """Its class, and its keywords."""
    hidden_layers = [*settings.hidden_layers]
    layers, of_game = sb3_layers(hidden_layers), {"game_id": game.id, "game_options": game.options}
    if settings.policy == FLAT:
        return MaskableActorCriticPolicy, layers
    if isinstance(kinds_in(game).get(settings.policy), OverEntities):
        keywords = {"hidden_layers": hidden_layers}
        return ModulePolicy, of_game | {"module": ENTITIES, "keywords": keywords}
    if not is_import_path(settings.policy):
        return FeaturePolicy, layers | of_game | {"features": settings.policy}
    kind, own = imported("policy", settings.policy), with_classes_imported(settings.policy_kwargs)
    if issubclass(kind, MaskableActorCriticPolicy):
        return kind, layers | own
    keywords = {"hidden_layers": hidden_layers} | own
    return ModulePolicy, of_game | {"module": kind, "keywords": keywords}


def network_of(game: Game, settings: Settings, policy: Any) -> Network:
    """It shares the policy's weights."""
    kind, keywords = policy_for(game, settings)
    if kind is ModulePolicy and isinstance(policy.network, Network):
        return policy.network
    if is_import_path(settings.policy):
        return PolicyClassNetwork(game, policy, keywords)
    if kind is FeaturePolicy:
        return FeatureNetwork(game, settings.policy, policy.scorer, policy.critic)
    extractor, hidden = policy.pi_features_extractor.modules(), policy.mlp_extractor
    before = [each for each in extractor if type(each) not in (FlattenExtractor, nn.Flatten)]
    actor = nn.Sequential(*before, *hidden.policy_net, policy.action_net)
    return FlatNetwork(game, FLAT, actor, nn.Sequential(*hidden.value_net, policy.value_net))


def check_policy(game: Game, settings: Settings, policy: MaskableActorCriticPolicy) -> None:
    probe = noisy_copy(policy)

    def play(observations: Floats, masks: Bools) -> tuple[Tensor, dict[str, Tensor]]:
        seen = torch.tensor(observations)
        actions, _, played = probe(seen, action_masks=masks)
        _, trained, _ = probe.evaluate_actions(seen, actions, torch.tensor(masks))
        return actions, {"forward": played, "evaluate_actions": trained}

    check_export(settings.policy, network_of(game, settings, probe), play)
