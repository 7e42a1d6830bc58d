import pickle
import subprocess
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
    generate_playthrough,
    ismcts,
    mcts,
    mmd_dilated,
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


@pytest.mark.parametrize("name", ["why_first", "pod_racing"])  # The others' seeds change.
def test_information_states_are_a_records_and_a_resample_shows_nothing_else(name):
    game = to_openspiel(runnerup.make_game(name, **GAMES[name]))
    states, asked = [*random_states(game, 1)], []
    record, moves = runnerup.Record(game.game, states[0].moment.state.seed), {}
    played = [each.action for each in states[-1].full_history() if each.player >= 0]
    for state, action in zip(states, played, strict=False):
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


@pytest.mark.parametrize("name", ["second_chance", "first_to_reverse"])
def test_with_no_secrets_a_clone_has_another_future_and_a_history_the_same(name):
    game, rng = to_openspiel(runnerup.make_game(name, **GAMES[name])), np.random.default_rng(0)
    start, ends = [*random_states(game, 0)][4], []
    for _ in range(50):
        state = start.clone()
        while not state.is_chance_node():
            state.apply_action(state.legal_actions()[-1])  # In First to Reverse that rerolls.
        while state.is_chance_node():
            state.apply_action(rng.integers(256))
        ends.append(state)
    assert len({state.observation_string(0) for state in ends}) >= 6
    assert len({state.information_state_string(0) for state in ends}) >= 6
    again = game.new_initial_state()
    for action in ends[0].history():
        again.apply_action(action)
    assert (str(again), again.moment.state.seed) == (str(ends[0]), ends[0].moment.state.seed)


def test_the_information_state_tensor_tells_apart_what_the_string_does(kuhn):
    for game in (to_openspiel(kuhn), to_openspiel(preset("tiny3"))):
        pairs = {
            (state.information_state_string(seat), tuple(state.information_state_tensor(seat)))
            for seed in range(40)
            for state in random_states(game, seed)
            for seat in range(game.num_players())
        }
        strings, tensors = map(set, zip(*pairs, strict=True))
        assert len(pairs) == len(strings) == len(tensors) > 12
        assert {len(each) for each in tensors} == {game.information_state_tensor_size()}


def test_without_perfect_recall_there_is_no_such_tensor_not_even_an_empty_one():
    game = to_openspiel("why_first")
    with pytest.raises(ValueError, match="has no information state tensor"):
        game.new_initial_state().information_state_tensor(0)


@pytest.mark.parametrize("name", ["tiny2", "first_to_reverse"])
def test_a_playthrough_and_openspiels_api_test_pass(name):
    from open_spiel.integration_tests import api_test

    game = to_openspiel(runnerup.make_game(name, **GAMES[name]) if name in GAMES else preset(name))
    assert "IsTerminal() = True" in generate_playthrough.playthrough(str(game), None, seed=0)
    checks = api_test.EnforceAPIOnPartialTreeBase
    case = type("Case", (checks,), {"game": game, "game_name": name})
    case.setUpClass()
    for test in (each for each in vars(checks) if each.startswith("test_")):
        getattr(case(), test)()


def test_centred_returns_let_its_mmd_run():
    game = to_openspiel(preset("tiny2"), centred=True)
    *_, last = random_states(game, 0)
    assert sorted(last.child(last.legal_actions()[0]).returns()) in ([-0.5, 0.5], [0, 0])
    assert (game.min_utility(), game.max_utility()) == (-0.5, 0.5)
    assert pickle.loads(pickle.dumps(last)).get_game().utility_sum() == 0
    with pytest.raises(ValueError, match="no constant sum"):
        to_openspiel("pod_racing", centred=True)
    small = runnerup.make_game(
        "why_first", **preset("tiny2").options | {"hand_size": 2, "preset": None}
    )
    solver = mmd_dilated.MMDDilatedEnt(to_openspiel(small, centred=True), alpha=0.1)
    before = solver.get_gap()
    for _ in range(20):
        solver.update_sequences()
    assert solver.get_gap() < before / 2


def test_a_pickled_solver_loads_in_a_new_process():
    solver = pyspiel.OutcomeSamplingMCCFRSolver(to_openspiel(preset("tiny3")))
    solver.run_iteration()
    code = "import pickle, sys, runnerup.shims; pickle.load(sys.stdin.buffer).run_iteration()"
    ended = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(solver), check=False)
    assert ended.returncode == 0
