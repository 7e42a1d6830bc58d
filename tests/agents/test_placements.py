"""The bit tricks, against the same measures taken square by square."""

import numpy as np
from scipy import ndimage

import runnerup
from runnerup.agents.games.second_chance import features
from runnerup.agents.policies.features import described
from tests.support import sample_states

GAME = runnerup.make_game("second_chance")


def border(empty):
    padded = np.pad(empty.reshape(9, 9), 1).astype(int)
    return sum(np.abs(np.diff(padded, axis=axis)).sum() for axis in (0, 1))


def test_candidates_are_the_legal_placements_with_the_shortest_border_and_are_described_truly():
    checked = 0
    for state in sample_states(GAME, 30, games=3):
        if 0 not in state.to_act:
            continue
        observation, legal = state.observe(0), state.legal_actions(0)
        before = GAME.observation_layout["grids"].read(observation)[0].ravel() == 0
        after = before & ~GAME.action_squares(observation)
        (actions,), (rows,) = described(features.PLACEMENTS, GAME, observation[None])
        actions = actions[:, 0]
        expected = sorted(legal, key=lambda action: border(after[action]))[: features.CANDIDATES]
        assert actions[actions >= 0].tolist() == expected

        deck = [GAME.shapes.index(card) for card in state.position()["deck"]]
        for action, row in zip(expected[:3], rows, strict=False):
            empty, checked = after[action], checked + 1
            assert (32 * row[0], 4 * row[3]) == (empty.sum(), border(empty) - border(before))
            areas = np.bincount(ndimage.label(empty.reshape(9, 9))[0].ravel())[1:]
            assert 2 * row[5] == (areas == 1).sum()
            regions = row[features.OUTLINE :][:7]
            assert regions.tolist() == np.bincount(areas.clip(max=7), minlength=8)[1:].tolist()
            ways = GAME.covered_squares[deck]
            fitting = (ways.any(axis=-1) & ~(ways & ~empty).any(axis=-1)).any(axis=(1, 2)).sum()
            assert 4 * row[features.OUTLINE + features.REGIONS :][:7].sum() == fitting
    assert checked > 40


def test_of_placements_with_equal_features_ppo_plays_the_first():
    view, ties = GAME.new_batch(64, seed=0).view(0), 0
    played = runnerup.make_agent("ppo", GAME).act(view)
    listed, values = described(features.PLACEMENTS, GAME, view.observations)
    for action, actions, rows in zip(played, listed[..., 0], values, strict=True):
        equals = actions[(rows == rows[actions == action]).all(axis=1)]
        assert action == equals.min()
        ties += len(equals) > 1
    assert ties > 32
