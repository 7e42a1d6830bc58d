import torch

import runnerup
from runnerup.train.networks.catalogue import layered_network

TINY = runnerup.make_game("why_first", preset="tiny2")


def members(game=TINY, greedy=False):
    """Far from uniform, and from each other."""
    torch.manual_seed(0)
    networks = [layered_network(game, "flat", [16]) for _ in range(3)]
    for network in networks:
        network.actor[-1].weight.data *= 500
    return [network.agent(greedy=greedy) for network in networks]
