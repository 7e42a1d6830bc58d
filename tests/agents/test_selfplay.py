"""The shipped agent `selfplay`. docs/results.md has its exact figures."""

import shlex
import zlib

import numpy as np
import pytest

import runnerup
from runnerup.agents.match import play_match
from runnerup.agents.shipped import SHIPPED
from runnerup.base.archives import read_archive
from runnerup.benchmarks import run_benchmark

# Papers cite its play, so these never change.
PLAY = [
    ("why_first", {}, 1327158697),
    ("why_first", {"num_players": 2}, 258191002),
    ("why_first", {"num_players": 6}, 1463979662),
    ("pod_racing", {}, 1818451724),
    ("pod_racing", {"track": "random"}, 1454445422),
    ("second_chance", {}, 3009239138),
    ("second_chance", {"num_players": 1}, 3531496722),
    ("first_to_reverse", {"reroll": True}, 809701568),
]


@pytest.mark.parametrize(("name", "options", "checksum"), PLAY)
def test_its_play_is_frozen(name, options, checksum):
    game, moves = runnerup.make_game(name, **options), []
    agents = [runnerup.make_agent("selfplay", game)] * game.num_players
    play_match(game, agents, np.arange(4, dtype=np.uint64), on_step=moves.append)
    assert zlib.crc32(np.array(moves, "<i8").tobytes()) == checksum


def test_its_choice_between_equal_targets_does_not_depend_on_the_batch():
    game = runnerup.make_game("why_first")
    agent, states = runnerup.make_agent("selfplay", game), [*map(game.new_state, range(100))]
    together = agent.act(game.batch_from(states).view(0))
    assert [agent.act(state.view(0))[0] for state in states] == together.tolist()


@pytest.mark.soak  # It can change only if its play does.
@pytest.mark.parametrize("name", ["why_first", "pod_racing", "second_chance"])
def test_it_beats_three_of_ppo(name):
    results = run_benchmark(runnerup.make_game(name), ["selfplay", "ppo"], deals=300)
    assert results.agents[0].win_share.mean > 0.25


def test_it_met_no_other_agent_and_had_no_teacher():
    paths = sorted((SHIPPED / "selfplay-v0").glob("*.npz"))
    assert len(paths) == 6
    for path in paths:
        command = read_archive(path, 2)[0]["made_by"]
        words = shlex.split(command)
        assert words[words.index("--opponents") + 1 :][:2] in (
            ["self", "--set"],
            ["self", "--option"],
        )
        assert not any(word in command for word in ("teacher", "init", "shaping"))


def test_it_refuses_options_that_it_does_not_fit():
    with pytest.raises(ValueError, match=r"selfplay-v. has no weights .*stages=5, not stages=2"):
        runnerup.make_agent("selfplay", runnerup.make_game("why_first", num_players=3, stages=2))
