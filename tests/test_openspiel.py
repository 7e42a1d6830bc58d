import pickle
import sys

import numpy as np
import pytest

import runnerup
from runnerup.agents import nash_conv
from runnerup.benchmarks import run_benchmark
from runnerup.shims import from_openspiel_policy, to_openspiel, to_openspiel_policy
from tests.support import EXAMPLES

pyspiel = pytest.importorskip("pyspiel")
from open_spiel.python import policy as policies  # noqa: E402
from open_spiel.python.algorithms import (  # noqa: E402
    cfr,
    exploitability,
    external_sampling_mccfr,
    ismcts,
    mcts,
    outcome_sampling_mccfr,
)

GAMES = {
    "why_first": {},
    "pod_racing": {"track": "." * 12},
    "second_chance": {"num_players": 2},
    "first_to_reverse": {"reroll": True, "turnarounds": [4, 5, 6, 7]},
}


def preset(name):
    return runnerup.make_game("why_first", preset=name)


@pytest.fixture
def kuhn(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "kuhn")
    from kuhn import Kuhn

    yield runnerup.register_game(Kuhn)()
    del sys.modules["kuhn"]


def random_states(game, seed):
    state, rng = game.new_initial_state(), np.random.default_rng(seed)
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state.clone()
        state.apply_action(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("name", [*GAMES, "tiny2"])
def test_openspiels_own_checks_pass_with_serialisation(name):
    game = to_openspiel(name if name in GAMES else preset(name))
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    state = [*random_states(game, 0)][3]
    again = pickle.loads(pickle.dumps(state))
    assert (str(again), again.history()) == (str(state), state.history())


@pytest.mark.parametrize("name", GAMES)
def test_ismcts_and_mccfr_run(name):
    game, rng = to_openspiel(runnerup.make_game(name, **GAMES[name])), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 6, random_state=rng)
    for state in [*random_states(game, 0)][1::19]:
        assert bot.step(state) in state.legal_actions()
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(game)
    solver.iteration()
    agent = from_openspiel_policy(solver.average_policy())
    assert run_benchmark(game.game, [agent], deals=1).agents[0].name == "AveragePolicy"


@pytest.mark.parametrize("name", GAMES)
def test_information_states_are_a_records_and_a_resample_shows_nothing_else(name):
    game = to_openspiel(runnerup.make_game(name, **GAMES[name]))
    states, asked = [*random_states(game, 1)], []
    record, moves = runnerup.Record(game.game, states[0].moment.state.seed), {}
    for state, action in zip(states, states[-1].history()[7:], strict=False):
        seat = state.current_player()
        assert state.information_state_string() == record.information_state(seat)
        other = state.resample_from_infostate(seat, lambda: 0.5)
        assert (other.information_state_string(), other.history()) == (
            record.information_state(seat),
            [],
        )
        assert str(other.resample_from_infostate(seat, lambda: 0.5)) == str(other)
        asked += [record.information_state(0)] * (seat == 0 and len(state.legal_actions()) > 1)
        moves[seat] = action
        if len(moves) == len(record.state().to_act):
            record.step(moves)
            moves = {}

    class Spy:
        def action_probabilities(self, state):
            keys.append(state.information_state_string())
            return {record.state(step).action_from_name(0, record.moves[step][0]): 1}

    keys, agent = [], from_openspiel_policy(Spy())
    for step in range(record.num_steps):
        agent.act(record.state(step).view(0))
    assert keys == asked[: len(keys)] != []


def test_a_held_move_is_hidden_and_is_redrawn():
    start = next(random_states(to_openspiel(preset("tiny2")), 0))
    states = [start.child(action) for action in start.legal_actions()]
    assert len({state.information_state_string(1) for state in states}) == 1
    assert len({state.information_state_string(0) for state in states}) == len(states)
    assert len({str(state.resample_from_infostate(1, lambda: 0.5)) for state in states}) == 1


def test_openspiel_finds_the_same_nash_conv():
    """With two players. The next two tests have three."""
    game = preset("tiny2")
    theirs = exploitability.nash_conv(to_openspiel(game), to_openspiel_policy(game, "random"))
    assert nash_conv(game, "random") == pytest.approx(theirs)


def test_the_policy_of_an_agent_is_its_play_whatever_its_probabilities_say():
    game = preset("tiny3")
    agent = runnerup.make_agent("random", game)
    agent.act = runnerup.make_agent("heuristic", game).act
    theirs = exploitability.nash_conv(to_openspiel(game), to_openspiel_policy(game, agent))
    assert theirs == pytest.approx(nash_conv(game, "heuristic"))
    assert theirs != pytest.approx(nash_conv(game, "random"))


def test_a_table_from_openspiels_cfr_has_a_nash_conv_of_ours():
    game, solver = preset("tiny3"), cfr.CFRPlusSolver(to_openspiel(preset("tiny3")))
    solver.evaluate_and_update_policy()
    table = solver.current_policy()
    agent = from_openspiel_policy(table)
    assert nash_conv(game, agent) == pytest.approx(exploitability.nash_conv(table.game, table))


def test_kuhn_poker_is_openspiels_own(kuhn):
    game = to_openspiel(kuhn)
    for uniform in (policies.UniformRandomPolicy(game), to_openspiel_policy(kuhn, "random")):
        assert exploitability.nash_conv(game, uniform) == pytest.approx(0.916667, abs=1e-6)
    solvers = [cfr.CFRPlusSolver(each) for each in (game, pyspiel.load_game("kuhn_poker"))]
    for solver in solvers * 30:
        solver.evaluate_and_update_policy()
    tables = [solver.average_policy() for solver in solvers]
    ours, theirs = (exploitability.nash_conv(each.game, each) for each in tables)
    assert ours == pytest.approx(theirs)
    external_sampling_mccfr.ExternalSamplingSolver(game).iteration()
    result = run_benchmark(kuhn, [from_openspiel_policy(tables[0])], deals=500).agents[0]
    assert result.return_interval.low > 0
    sent = pickle.loads(pickle.dumps(from_openspiel_policy(tables[0])))  # As to a worker.
    assert run_benchmark(kuhn, [sent], deals=500).agents[0] == result
