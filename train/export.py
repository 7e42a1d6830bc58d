"""From a Stable-Baselines3 model to an agent that needs no torch."""

import torch
from sb3_contrib import MaskablePPO

from runnerup.agents.network import Layer, NetworkAgent


def export_agent(model: MaskablePPO) -> NetworkAgent:
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    return NetworkAgent(
        [
            Layer(module.weight.numpy(force=True).T.copy(), module.bias.numpy(force=True).copy())
            for module in modules
            if isinstance(module, torch.nn.Linear)
        ]
    )
