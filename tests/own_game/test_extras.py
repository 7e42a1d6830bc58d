"""What a game may add: a heuristic, features, recipes, weights and a display."""

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

import runnerup
from runnerup import kit
from runnerup.testing import check_game


@kit.kernel
def bet_with_the_king(guide, setup, observation, mask):
    kit.offer(guide, 0, 0.5)
    kit.offer(guide, 1, observation[4])


@kit.kernel
def offer_wait(guide, setup, observation, mask):
    kit.offer(guide, setup.wait_action, 0.0)


@kit.kernel
def as_one_group(notes, setup, observation, actions, features):
    actions[0, 0], actions[0, 1] = 1, 0
    for index in range(9):
        features[0, index] = observation[2 + index]


@kit.kernel
def list_nothing(notes, setup, observation, actions, features):
    pass


def board(scene):
    return [f"{seat}: {'JQK'[scene.table.cards[seat]]}" for seat in (0, 1) if is_shown(scene, seat)]


def is_shown(scene, seat):
    return scene.shows_secrets_of(seat)


BASELINES = kit.Baselines(
    heuristic=kit.Heuristic(suggest=bet_with_the_king),
    features={"cards": kit.Features(describe=as_one_group, size=9, actions_per_group=2)},
    recipes={"quick": {"policy": "cards", "hidden_layers": [16], "learning_rate": 0.01}},
    default_recipe="quick",
    weights="weights",
)


@pytest.fixture
def rich_kuhn(kuhn):
    attributes = {"baselines": BASELINES, "display": kit.Display(board=board)}
    return runnerup.register_game(type("Kuhn", (kuhn.Kuhn,), attributes))


def test_they_all_serve(rich_kuhn):
    game = rich_kuhn()
    check_game(game)
    view = game.new_batch(30, seed=0).view(0)
    assert (
        runnerup.make_agent("heuristic", game).act(view).tolist()
        == view.observations[:, 4].tolist()
    )
    assert runnerup.render_text(game.new_state(0), seat=1).splitlines()[1:] in (
        ["1: J"],
        ["1: Q"],
        ["1: K"],
    )

    run = runnerup.train.train_agent(
        "kuhn", "run", steps=15_000, games_per_rollout=128, opponents="heuristic", evaluations=1
    )
    assert json.loads((run / "run.json").read_text())["config"]["policy"] == "cards"
    assert "against_heuristic" in (run / "curve.csv").read_text()
    Path("weights").mkdir()
    shutil.copy(run / "agent.npz", "weights/kuhn-2p.npz")
    # Both learn that the heuristic folds all but the king, so that bluffing with the jack pays.
    jacks = view.observations[:, 2] == 1
    assert runnerup.make_agent("ppo", game).probabilities(view)[jacks, 1].min() > 0.9
    assert runnerup.make_agent("search", game, seed=0).act(view)[jacks].all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"heuristic": kit.Heuristic(suggest=offer_wait)}, "offers seat 0 an illegal action"),
        ({"features": {"cards": kit.Features(describe=as_one_group, size=9)}}, "out of bounds"),
        ({"features": {"cards": kit.Features(describe=list_nothing, size=9)}}, "no legal action"),
        ({"recipes": {"quick": {"gama": 1}}}, "did you mean 'gamma'"),
        ({"default_recipe": "slow"}, "unknown recipe 'slow'"),
    ],
)
def test_check_game_finds_a_fault_in_them(rich_kuhn, change, message):
    rich_kuhn.baselines = dataclasses.replace(BASELINES, **change)
    with pytest.raises(AssertionError, match=message):
        check_game(rich_kuhn)


def test_check_game_finds_a_leak_in_the_text_and_in_the_picture(rich_kuhn, monkeypatch):
    def after_a_pass_and_a_bet(scene, seat):
        return scene.shows_secrets_of(seat) or scene.table.moves.tolist() == [0, 1, 1]

    with monkeypatch.context() as patch:
        patch.setitem(globals(), "is_shown", after_a_pass_and_a_bet)
        with pytest.raises(AssertionError, match="text leaks"):
            check_game(rich_kuhn)

    def draw(canvas, body, scene):
        canvas.text(str(scene.table.cards), body.centre, 20)

    rich_kuhn.display = kit.Display(draw=draw)
    with pytest.raises(AssertionError, match="picture leaks"):
        check_game(rich_kuhn)
