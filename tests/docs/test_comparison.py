"""The published comparison is the one that its files describe."""

import pytest

import runnerup
from tests.docs.comparison_tables import FOLDER, arms_in
from tests.docs.result_tables import results

ARMS = arms_in("methods")


def differences(arm, found):
    return {name for name, value in ARMS[arm].items() if found.settings[name] != value}


@pytest.mark.parametrize("arm", ARMS)
def test_each_method_has_the_best_of_as_many_trials(arm):
    pairs = zip(results("tuning-tiny2").settings, results("tuning-small2").settings, strict=True)
    trials = [pair for pair in pairs if pair[0].name.startswith(f"{arm}, ")]
    assert len(trials) == 6
    best, _ = min(trials, key=lambda pair: sum(each.runs[0].nash_conv for each in pair))
    assert differences(arm, best) == {"evaluations"}


@pytest.mark.parametrize(
    ("game", "changed"),
    [
        *[(preset, set()) for preset in ("tiny2", "small2", "small3")],
        ("why_first", {"policy", "games_per_rollout"}),
    ],
)
def test_the_final_runs_have_those_settings(game, changed):
    found = results(f"methods-{game}").settings
    assert [differences(*pair) for pair in zip(ARMS, found, strict=True)] == [changed] * 6


def test_the_full_games_weights_are_kept():
    found = results("methods-why_first")
    view = found.game.new_state(0).view(0)
    for arm in found.settings:
        for run in arm.runs:
            agent = runnerup.make_agent(
                FOLDER / "weights" / f"{arm.name}-{run.seed}.npz", found.game
            )
            assert view.masks[0, agent.act(view)[0]]
