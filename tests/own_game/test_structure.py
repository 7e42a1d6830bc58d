"""A user's declarations of structure: what they get, and what is refused."""

import dataclasses
import runpy

import numpy as np
import pytest

import runnerup
from runnerup import kit
from runnerup.agents.baselines import GENERAL_RECIPE, baselines_of
from runnerup.agents.structure import network
from runnerup.testing import check_game
from runnerup.train.recipes import settings_for
from tests.support import EXAMPLES
from tests.train.runs import trained


def declaring(base, **structure):
    return type("Declared", (base,), {"structure": kit.Structure(**structure)})()


@pytest.fixture(scope="module")
def connect_four():
    return runpy.run_path(EXAMPLES / "connect_four.py")


def test_general_is_the_default_unless_a_game_has_its_own_basic(kuhn):
    for recipes, default in [({}, "general"), ({"mine": {}}, "general"), ({"basic": {}}, "basic")]:
        game = type("Own", (kuhn.Kuhn,), {"baselines": kit.Baselines(recipes=recipes)})()
        assert settings_for(game, {}).recipe == default


def test_with_no_declarations_entities_is_the_flat_network(kuhn):
    game = declaring(kuhn.Kuhn)
    assert network.sizes(game, 8) == (game.observation_size, game.num_actions, {})


@pytest.mark.parametrize(
    ("structure", "message"),
    [
        ({"sets": ("cards",)}, "unknown axis of kuhn's observation 'cards'"),
        ({"sets": "card"}, "sets must be a tuple of names"),
        ({"points_at": ("move",)}, "points_at need one of its sets, or row and column"),
        ({"sets": ("card",), "points_at": ("card",)}, "fewer moves than .* needs marks"),
        (
            {"sets": ("card",), "points_at": ("card",), "marks": lambda _: np.ones((3, 2))},
            r"marks must be booleans \[2, 3\], not \(3, 2\)",
        ),
        ({"sets": ("a.b",)}, "sets must be a tuple of names"),
        ({"sets": ("grid",)}, "the name grid is kept for the squares"),
        (
            {"sets": ("move",), "points_at": ("move",), "marks": lambda _: [], "chosen_by": "card"},
            "no equal run for each of chosen_by",
        ),
        ({"chosen_by": "card"}, "chosen_by picks among marks"),
    ],
)
def test_a_wrong_structure_is_named(kuhn, structure, message):
    with pytest.raises(ValueError, match=message):
        runnerup.axes_of(declaring(kuhn.Kuhn, **structure))


def test_a_games_own_features_keep_the_name_entities(monkeypatch):
    game = runnerup.make_game("why_first", stages=1)
    own = kit.Baselines(features={"entities": baselines_of(game).features["figures"]})
    monkeypatch.setattr(type(game), "baselines", own)
    policy = trained(game, steps=1, games_per_rollout=4).agent().network
    assert (policy.policy, policy.parts) == ("entities", {})


def test_wrong_axes_are_named():
    with pytest.raises(ValueError, match=r"shape \(2, 3\) needs 2 axes"):
        kit.Field((2, 3), "", axes=("row",))
    with pytest.raises(ValueError, match="the axis card has size 4 in b, but else 3"):
        kit.Layout(a=kit.Field((3,), "", axes=("card",)), b=kit.Field((4,), "", axes=("card",)))


@pytest.mark.parametrize(
    ("axes", "fault"),
    [
        (("turn", "seat"), "moves is the same for every seat"),
        (("seat_number", "move"), "has size 3"),
    ],
)
def test_check_game_finds_an_axis_that_is_not_the_seats_from_ones_own_on(kuhn, axes, fault):
    fields = {name: dataclasses.replace(each, axes=()) for name, each in kuhn.LAYOUT.items()}
    fields["moves"] = dataclasses.replace(fields["moves"], axes=axes)
    rules = dataclasses.replace(kuhn.Kuhn.rules, observation_layout=lambda _: kit.Layout(**fields))
    with pytest.raises(AssertionError, match=fault):
        check_game(type("Wrong", (kuhn.Kuhn,), {"rules": rules, "structure": kit.Structure()})())


def test_check_game_finds_a_legal_move_that_points_at_nothing(kuhn):
    marks = np.zeros((2, 1, 2), bool)
    marks[1] = True
    own = {"sets": ("move",), "points_at": ("move",), "chosen_by": "seat"}
    with pytest.raises(AssertionError, match="a legal move of seat 0 points at nothing"):
        check_game(declaring(kuhn.Kuhn, marks=lambda _: marks, **own))


def test_the_connect_four_example_compares_its_two_runs(connect_four, capsys, monkeypatch):
    monkeypatch.setitem(GENERAL_RECIPE, "games_per_rollout", 4)
    monkeypatch.setitem(GENERAL_RECIPE, "evaluations", 0)
    monkeypatch.setattr("runnerup.agents.SearchAgent.act", lambda _, view: view.masks.argmax(1))
    connect_four["main"](steps=1, deals=2)
    compared = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert compared == ["entities_run", "flat_run"]


def test_connect_four_is_won_by_each_kind_of_line(connect_four):
    game = connect_four["ConnectFour"]()
    check_game(game, games=16)
    for moves in ["0011223", "0101010", "01122323353", "65544343313"]:
        state = game.new_state(0)
        for step, column in enumerate(moves):
            state.step({step % 2: int(column)})
        assert state.winners == [0]
