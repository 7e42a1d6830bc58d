import json
from pathlib import Path

import pytest

import runnerup
from tests.ecosystem.running import output_with_loopback_only

pytestmark = pytest.mark.ecosystem


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    program = Path(__file__).with_name("rllib_routes.py")
    printed = output_with_loopback_only(program, tmp_path_factory.mktemp("home"))
    return json.loads(printed.splitlines()[-1])


@pytest.mark.parametrize("route", ["aec", "parallel", "gymnasium"])
@pytest.mark.parametrize("name", runnerup.games())
def test_ppo_trains_on_whole_games_with_legal_moves_only(outcomes, name, route):
    assert outcomes[f"{name}-{route}"]["games"] > 0
    assert outcomes[f"{name}-{route}"]["moved"] > 0


@pytest.mark.parametrize("route", ["aec", "parallel"])
def test_no_seats_reward_is_lost(outcomes, route):
    assert outcomes[f"second_chance-{route}"]["mean_return"] == pytest.approx(1)


def test_the_games_can_be_played_in_a_worker_process(outcomes):
    assert outcomes["worker"]["games"] > 0
    assert outcomes["worker"]["moved"] > 0
