"""An option of a user's game means what the user says, whatever its name."""

from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.agents import DeclinedError
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.layers import Layer
from runnerup.agents.policies.weights_file import save_weights
from runnerup.envs.core.provenance import changed_options


@pytest.fixture
def with_presets(kuhn):
    class WithPresets(kuhn.Kuhn):
        def __init__(self, *, preset="low", ante=1):
            if preset == "highest" and ante == 1:
                raise ValueError("the preset highest needs a higher ante")
            options = {"preset": preset, "ante": ante}
            runnerup.Game.__init__(self, options, 2, kuhn.Kuhn().traits)

    return WithPresets


def test_weights_for_one_preset_are_refused_for_another(with_presets):
    game = with_presets(preset="high")
    layer = Layer(np.zeros((game.observation_size, 3), "f"), np.arange(3, dtype="f"))
    save_weights(
        Path("agent.npz"), NetworkAgent(LayeredPolicy("flat", [layer]), True), game, "a test"
    )
    assert runnerup.make_agent("agent.npz", game).act(game.new_state(0).view(0)) == 1
    with pytest.raises(DeclinedError, match="trained for preset='high', not preset='low'"):
        runnerup.make_agent("agent.npz", with_presets())


@pytest.mark.parametrize("preset", ["high", "highest"])
def test_a_command_names_the_options_that_a_preset_does_not_stand_for(with_presets, preset):
    options = {"preset": preset, "ante": 2}
    assert changed_options(with_presets(**options)) == options
