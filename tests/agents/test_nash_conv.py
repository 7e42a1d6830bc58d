import numpy as np
import pytest

import runnerup
from runnerup.agents import AgentError, SearchAgent, best_responses, nash_conv, solve, tabular
from runnerup.agents.games.why_first import cfr, solver
from runnerup.agents.games.why_first.tree import tree_of
from runnerup.agents.match import play_match
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.layers import Layer
from runnerup.cli import main


def why_first(**options):
    return runnerup.make_game("why_first", **options)


TINY = why_first(preset="tiny2")


@pytest.mark.parametrize(
    ("preset", "states", "uniform"),
    [
        ("tiny2", 404, 0.594048),
        ("tiny3", 18, 0.291358),
        ("small2", 663_852, 0.666466),
        ("small3", 145_095, 0.327696),
        ("printed2", 470_940, 0.425550),
    ],
)
def test_the_nash_conv_of_uniform_play(preset, states, uniform):
    game = why_first(preset=preset)
    assert nash_conv(game, "random") == pytest.approx(uniform, abs=5e-7)
    assert game.num_players * sum(level.possible.sum() for level in tree_of(game).levels) == states


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "tiny2"},
        {"preset": "tiny3"},
        {"preset": "small2"},
        {"preset": "tiny2", "deck": [-9, 8, 9] * 3, "start_totals": [3, -2, 0]},  # Off the track.
        {"num_players": 4, "stages": 1, "hand_size": 2, "deck": [-1, 2] * 4},
        {"preset": "tiny3", "hand_size": 3, "deck": [-1] * 4 + [3] * 6},
    ],
)
def test_each_best_response_wins_in_the_engine_what_the_solver_says(options):
    game, seeds = why_first(**options), np.arange(20_000, dtype=np.uint64)
    names = ["heuristic", "random"] * 2
    agents = [runnerup.make_agent(names[seat], game, seat) for seat in range(game.num_players)]
    as_given = play_match(game, agents, seeds).win_shares
    for response in best_responses(game, agents):
        seat = response.seat
        won = play_match(
            game, [*agents[:seat], response.agent, *agents[seat + 1 :]], seeds
        ).win_shares
        for shares, said in [
            (won, response.win_chance),
            (as_given, response.win_chance - response.gain),
        ]:
            assert (
                abs(shares[:, seat].mean() - said) <= 4 * shares[:, seat].std() / len(seeds) ** 0.5
            )


def test_exact_is_an_equilibrium_on_tiny2_and_its_play_is_frozen():
    solution = solve(TINY)
    assert nash_conv(TINY, "exact") == pytest.approx(solution.nash_conv, abs=1e-6)
    assert solution.nash_conv == pytest.approx(0.000024, abs=1e-6)
    assert solution.win_chances == pytest.approx([0.5, 0.5], abs=1e-5)


def test_a_long_solution_is_kept_in_a_file_and_a_damaged_one_is_made_again(tmp_path, monkeypatch):
    def solved():
        solver._solved.cache_clear()
        return nash_conv(game, solve(game).agent)

    game, runs, run = why_first(preset="tiny3"), [], cfr.average_strategies
    monkeypatch.setenv("RUNNERUP_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(solver, "_WORTH_A_FILE", 0)
    monkeypatch.setattr(cfr, "average_strategies", lambda *given: runs.append(1) or run(*given))
    assert (solved(), len(runs)) == (solved(), 1)
    next(tmp_path.glob("solutions/*")).write_bytes(b"damaged")
    assert (solved(), len(runs)) == (pytest.approx(0.0018, abs=1e-4), 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one stage only"),
        ({"stages": 1}, "limit is 5,000,000,000"),
        ({"preset": "tiny3"}, "two players and a constant sum"),
        ({"preset": "tiny2", "start_totals": [0, 0, 0]}, "two players and a constant sum"),
        ({"preset": "printed2"}, "too large for exact"),
    ],
)
def test_exact_is_refused_where_it_would_be_no_equilibrium(options, message):
    with pytest.raises(runnerup.agents.DeclinedError, match=message):
        runnerup.make_agent("exact", why_first(**options))


class Dicey:
    rng = np.random.default_rng(0)

    def act(self, view):
        return (self.rng.random(view.masks.shape) * view.masks).argmax(axis=1)


class Remembering:
    def act(self, view):
        if view.first.any():
            self.mood = view.masks[:, 0]
        return np.where(
            self.mood, view.masks.argmax(axis=1), view.masks.cumsum(axis=1).argmax(axis=1)
        )


@pytest.mark.parametrize(
    "agent", [Dicey(), Remembering(), lambda game: SearchAgent(game, rollouts=20)]
)
def test_an_agent_with_chance_or_memory_is_refused(agent):
    with pytest.raises(AgentError, match="two answers in one state"):
        nash_conv(TINY, agent)


class Claiming:
    """It gives the probabilities of `exact`, but samples from what `bend` makes of them."""

    def __init__(self, bend):
        self.probabilities, self.bend = solve(TINY).agent.probabilities, bend
        self.rng = np.random.default_rng(0)

    def act(self, view):
        sums = self.bend(self.probabilities(view), view).cumsum(axis=1)
        return (sums <= sums[:, -1:] * self.rng.random((len(view), 1))).sum(axis=1)


def likeliest(chances, view):
    return np.eye(TINY.num_actions)[chances.argmax(axis=1)]


def test_an_agent_that_samples_its_probabilities_gets_their_figure():
    assert nash_conv(TINY, Claiming(lambda chances, _: chances)) == nash_conv(TINY, "exact")


def test_an_agent_that_plays_its_likeliest_move_gets_the_figure_of_that_play():
    assert nash_conv(TINY, Claiming(likeliest)) == pytest.approx(0.357, abs=0.001)


def test_a_network_whose_act_is_replaced_gets_the_figure_of_that_act():
    game = why_first(preset="tiny3")
    layer = Layer(np.zeros((game.observation_size, game.num_actions)), np.zeros(game.num_actions))
    uniform, greedy = (NetworkAgent(LayeredPolicy("flat", [layer]), each) for each in (False, True))
    honest = nash_conv(game, uniform)
    uniform.act = greedy.act
    assert nash_conv(game, uniform) == nash_conv(game, greedy) != honest


@pytest.mark.parametrize(
    "bend",
    [
        pytest.param(lambda chances, _: chances**2, id="colder"),
        pytest.param(lambda chances, _: chances**0.8, id="warmer"),
        pytest.param(lambda chances, view: chances + 0.002 * view.masks, id="exploring"),
    ],
)
def test_an_agent_that_samples_other_probabilities_is_refused(bend):
    with pytest.raises(AgentError, match=r"act\(view\) does not follow its probabilities"):
        nash_conv(TINY, Claiming(bend))


def test_a_contradiction_in_one_state_that_random_games_miss_is_found():
    met = np.concatenate([view.observations for view in tabular._views_of_random_games(TINY, 0)])
    tree = tree_of(TINY)
    *_, last = next(iter(tree.views(tree.levels[-1], 0)))
    unmet = ~(last.observations[:, None] == met).all(axis=2).any(axis=1)
    rare = last.observations[unmet][0]

    def bend(chances, view):
        is_rare = (view.observations == rare).all(axis=1, keepdims=True)
        return np.where(is_rare, likeliest(view.masks * (2 - chances), view), chances)

    with pytest.raises(AgentError, match="does not follow"):
        nash_conv(TINY, [Claiming(bend), "exact"])


def test_a_memory_that_only_act_writes_is_seen():
    class Noting(Remembering):
        mood = True

        def probabilities(self, view):
            lowest, highest = view.masks.argmax(axis=1), view.masks.cumsum(axis=1).argmax(axis=1)
            return np.eye(TINY.num_actions)[np.where(self.mood, lowest, highest)]

    with pytest.raises(AgentError, match="two answers in one state"):
        nash_conv(TINY, Noting())


def test_solve_prints_what_remains(capsys):
    main(["solve", "why_first", "--option", "preset=tiny2", "--against", "random"])
    assert capsys.readouterr().out.endswith("NashConv: 0.594048\n")
    main(["solve", "why_first", "--option", "preset=tiny3"])
    assert "NashConv: 0.0018" in (said := capsys.readouterr().out)
    assert "no equilibrium is promised" in said
