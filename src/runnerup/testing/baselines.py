"""Checks on what a game offers to agents and to training."""

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.heuristic import HeuristicAgent
from runnerup.agents.policies.features import described
from runnerup.envs.core.agent import DeclinedError
from runnerup.testing.samples import Sample, require, require_of_rows
from runnerup.train.recipes import recipes_of, settings_for

_GAMES = 16


def check_heuristic(sample: Sample) -> None:
    """Search plays what it offers unchecked."""
    if not (heuristic := baselines_of(sample.game).heuristic):
        return
    for batch, _ in sample.steps(_GAMES):
        for seat in range(sample.game.num_players):
            offered = HeuristicAgent().shortlists(batch.view(seat), heuristic.candidates)
            require_of_rows(batch, offered[:, 0] >= 0, f"the heuristic offers seat {seat} nothing")
            in_range = offered.clip(0, sample.game.wait_action)
            is_legal = np.take_along_axis(batch.masks[:, seat], in_range, 1) & (offered == in_range)
            fault = f"the heuristic offers seat {seat} an illegal action"
            require_of_rows(batch, (is_legal | (offered == -1)).all(axis=1), fault)


def check_features(sample: Sample) -> None:
    game, states = sample.game, [sample.records[0].state(0), *sample.states]
    seats = [(state, seat) for state in states for seat in state.to_act]
    for name, features in baselines_of(game).features.items():
        observations = np.stack([state.observe(seat) for state, seat in seats])
        try:
            actions, values = described(features, game, observations)
        except DeclinedError:  # They are for other options.
            continue
        require(np.isfinite(values).all(), f"the features {name} are not finite")
        require(not values[(actions < 0).all(axis=2)].any(), f"an unused group of {name} isn't 0")
        for (state, seat), row in zip(seats, actions, strict=True):
            listed = row[row != -1].tolist()
            known = set(listed) & set(range(game.num_actions))
            require(len(known) == len(listed), f"{name} must list actions once each, not {listed}")
            require(known & set(state.legal_actions(seat)), f"{name} lists no legal action")


def check_recipes(sample: Sample) -> None:
    settings_for(sample.game, {})
    for name in recipes_of(sample.game):
        settings_for(sample.game, {"recipe": name})
