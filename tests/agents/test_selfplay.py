"""The shipped agent `selfplay`. docs/results.md has its exact figures."""

import re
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
    ("why_first", {}, [1327158697, 2903015257]),
    ("why_first", {"num_players": 2}, [258191002, 4145439614]),
    ("why_first", {"num_players": 6}, [1463979662, 3442695738]),
    ("pod_racing", {}, [1818451724, 4115871569]),
    ("pod_racing", {"track": "random"}, [1454445422, 4213566588]),
    ("second_chance", {}, [3009239138, 3588716086]),
    ("second_chance", {"num_players": 1}, [3531496722, 2346003955]),
    ("first_to_reverse", {"reroll": True}, [809701568, 2506779417]),
]


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize(("name", "options", "checksums"), PLAY)
def test_its_play_is_frozen(name, options, checksums, version):
    game, moves = runnerup.make_game(name, **options), []
    agents = [runnerup.make_agent(f"selfplay-v{version}", game, seed=0)] * game.num_players
    play_match(game, agents, np.arange(4, dtype=np.uint64), on_step=moves.append)
    assert zlib.crc32(np.array(moves, "<i8").tobytes()) == checksums[version]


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


@pytest.mark.parametrize(("version", "starts"), [(0, set()), (1, {"selfplay-v0", "first"})])
def test_it_learnt_from_itself_and_its_earlier_version_alone(version, starts):
    paths = sorted((SHIPPED / f"selfplay-v{version}").glob("*.npz"))
    assert len(paths) == 6
    for path in paths:
        command = read_archive(path, 2)[0]["made_by"]
        assert set(re.findall(r"--opponents (.*?) --", command)) == {"self"}
        assert set(re.findall(r"(?:init|teacher)=(\S+)", command)) <= starts
        assert "shaping" not in command


def test_it_mixes_its_bids_and_races_greedily():
    game = runnerup.make_game("pod_racing")
    agent, batch = runnerup.make_agent("selfplay", game, seed=0), game.new_batch(200, seed=0)
    assert 0.4 < (agent.act(batch.view(0)) == 10).mean() < 0.9
    for _ in range(5):
        batch.step(np.stack([agent.act(batch.view(seat)) for seat in range(4)], axis=1))
    assert (agent.probabilities(batch.view(0)).max(axis=1) == 1).all()


def test_it_refuses_options_that_it_does_not_fit():
    with pytest.raises(ValueError, match=r"selfplay-v. has no weights .*stages=5, not stages=2"):
        runnerup.make_agent("selfplay", runnerup.make_game("why_first", num_players=3, stages=2))
