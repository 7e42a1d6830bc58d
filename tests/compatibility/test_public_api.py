"""A program written against a release keeps working: all in `public_api.json` is still there.

`pytest --rewrite` adds what is new to that file, and never takes anything out.
"""

import inspect
import json
from pathlib import Path

import gymnasium
import pytest

import runnerup
from runnerup import registry
from runnerup.envs.render.canvas import Box, Canvas
from runnerup.train.settings import Settings
from tests.public import (
    ALIASES,
    MADE_FOR_USERS,
    MODULES,
    commands,
    fields_of,
    methods_of,
    names_in,
    signature_of,
)

FILE = Path(__file__).with_name("public_api.json")


def parameters_of(function):
    """As they are written, with a `*` before those that are keywords only."""
    parameters = list(signature_of(function).parameters.values())
    written = [str(each) for each in parameters]
    kinds = [each.kind for each in parameters]
    if inspect.Parameter.KEYWORD_ONLY in kinds:
        written.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
    return written


def attributes_of(thing):
    return [f"{name}=" for name in dir(thing) if not name.startswith("_")]


def taught_extras():
    """What the docs teach of the environments and games, beyond their libraries' interfaces."""
    env_id, kept = "runnerup/why_first-v0", ["game", "game_state", "game_record"]
    return {
        "env.unwrapped": (runnerup.env("why_first").unwrapped, [*kept, "max_cycles"]),
        "parallel_env.unwrapped": (runnerup.parallel_env("why_first"), [*kept, "max_cycles"]),
        "gymnasium.make(...).unwrapped": (
            gymnasium.make(env_id).unwrapped,
            [*kept, "action_masks"],
        ),
        "gymnasium.make_vec(...)": (gymnasium.make_vec(env_id), ["game", "action_masks", "call"]),
        "make_vec_env(...)": (
            runnerup.train.make_vec_env("why_first", 1),
            ["game", "action_masks"],
        ),
        "second_chance": (runnerup.make_game("second_chance"), ["shapes", "covered_squares"]),
    }


def offered():
    """Parameters by name. Attributes and settings, in any order, stand as keywords."""
    found = {}
    for module in MODULES:
        for name, thing in names_in(module).items():
            path = f"{module}.{name}"
            if fields := fields_of(thing):
                found[path] = ["*", *(f"{field}=" for field in fields)]
            else:
                is_called = callable(thing) and name not in MADE_FOR_USERS | ALIASES
                found[path] = parameters_of(thing) if is_called else []
            members = methods_of(thing) if inspect.isclass(thing) else {}
            for member, (function, _) in members.items():
                found[f"{path}.{member}"] = parameters_of(function)
    game = runnerup.make_game("why_first")
    batch = game.new_batch(1, seed=0)
    objects = [game, batch, batch.final, batch.view(0), batch.state(0), runnerup.Record(game, 0)]
    kinds = ["game", "batch", "batch.final", "view", "state", "record"]
    found |= {kind: ["*", *attributes_of(each)] for kind, each in zip(kinds, objects, strict=True)}
    for kind, (each, names) in taught_extras().items():
        found[kind] = [
            "*",
            *(f"{name}=" for name in names if hasattr(type(each), name) or name in vars(each)),
        ]
    second_chance = runnerup.make_game("second_chance")
    found["second_chance.action_squares"] = parameters_of(second_chance.action_squares)
    for name in runnerup.games():
        options = runnerup.make_game(name).options.items()
        found[f"{name}-v0"] = ["*", *(f"{key}={value}" for key, value in options)]
    for drawn_on in (Canvas, Box):  # A game's own `draw` gets them.
        for member, (function, _) in methods_of(drawn_on).items():
            found[f"{drawn_on.__name__}.{member}"] = parameters_of(function)
    found["a game's super().__init__"] = parameters_of(runnerup.Game)
    found["gymnasium.make"] = parameters_of(registry.single_seat)
    found["gymnasium.make_vec"] = parameters_of(registry.gym_vector_env)
    found["settings"] = ["*", *(f"{name}=" for name in Settings.model_fields)]
    return found | {f"runnerup {name}": parameters_of(each) for name, each in commands().items()}


def still_serves(promised, now):
    """Positions are kept, nothing is gone or has another default, and what is new is optional."""
    positions = promised[: promised.index("*")] if "*" in promised else promised
    positions = [each for each in positions if not each.startswith("**")]
    new = set(now) - set(promised)
    return (
        now[: len(positions)] == positions
        and set(promised) - {"*"} <= set(now)
        and all("=" in each or each.startswith("*") for each in new)
    )


def test_all_that_was_promised_is_still_offered_and_nothing_is_offered_by_accident(request):
    promised, now = json.loads(FILE.read_text("utf-8")), offered()
    assert [name for name in promised if name not in now] == []
    assert {n: now[n] for n in promised if not still_serves(promised[n], now[n])} == {}
    if request.config.getoption("--rewrite"):
        lines = (f"{json.dumps(name)}: {json.dumps(now[name])}" for name in sorted(now))
        FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    assert json.loads(FILE.read_text("utf-8")) == now


@pytest.mark.parametrize(
    ("now", "serves"),
    [
        ("a b=1 * c=2", True),
        ("a b=1 d=0 * e=0 c=2", True),
        ("a b=1 c=2", True),
        ("a * b=1 c=2", False),
        ("z b=1 * c=2", False),
        ("a b=1 * c=3", False),
        ("a b=1", False),
        ("a b=1 * c=2 d", False),
    ],
)
def test_a_break_is_told_from_an_addition(now, serves):
    assert still_serves(["a", "b=1", "*", "c=2"], now.split()) == serves
