"""How a game is shown if it has no display of its own: what the seat observes, field by field."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from runnerup.base.arrays import Floats
from runnerup.base.text import listed
from runnerup.envs.core.display.canvas import Box, Canvas
from runnerup.envs.core.display.wording import won

if TYPE_CHECKING:
    from runnerup.envs.core.display.scene import Scene
    from runnerup.envs.core.state import State

COLUMNS = 80
HOW_TO_PLAY = "You are shown your seat's observation, field by field, and your legal moves."
_TALLEST_LINE = 26


def status(scene: Scene) -> str:
    return f"{listed(map(scene.who, scene.state.to_act))} to act"


def outcome(scene: Scene) -> str:
    winners = [scene.who(seat) for seat in scene.state.winners]
    returns = listed(f"{each:g}" for each in scene.state.returns)
    return f"{won(winners) if winners else 'nobody won'}; the returns, by seat, are {returns}"


def events(scene: Scene) -> list[str]:
    """A move may be secret, so only what it visibly changed is told."""
    before, after = (_fields(state, scene.seat) for state in scene.states[-2:])
    changed = [name for name in after if after[name] != before[name]]
    return [f"The step changed {listed(changed)}." if changed else "The step showed nothing new."]


def board(scene: Scene) -> list[str]:
    fields = _fields(scene.state, scene.seat)
    width = max(map(len, fields)) + 2
    return [
        line
        for name, values in fields.items()
        for line in textwrap.wrap(f"{name:{width}}{values}", COLUMNS, subsequent_indent=" " * width)
    ]


def rules(scene: Scene) -> str:
    own, traits = scene.display.how_to_play, scene.game.traits
    aim = (
        "Make the sum of your rewards as high as you can. "
        f"It will be from {traits.min_return:g} to {traits.max_return:g}."
    )
    return aim if own is HOW_TO_PLAY else f"{own}\n{aim}"


def details(scene: Scene) -> list[str]:
    """What a board may leave out of the observation. Not knowing which, this gives it all."""
    layout, fields = scene.game.observation_layout, _fields(scene.state, scene.seat)
    return [f"{name} ({layout[name].meaning}): {values}" for name, values in fields.items()]


def draw(canvas: Canvas, body: Box, scene: Scene) -> None:
    """The text's board, as a picture."""
    lines = scene.display.board(scene)
    height = min(_TALLEST_LINE, body.height / max(len(lines), 1))
    for number, line in enumerate(lines):
        at = body.left + 4, body.top + (number + 0.5) * height
        canvas.text(str(line), at, 0.65 * height, room=body.width)


def _fields(state: State, seat: int | None) -> dict[str, str]:
    game = state.game
    if seat is None:
        layout, vector = game.state_layout, state.global_state()
    else:
        layout, vector = game.observation_layout, state.observe(seat)
    return {name: _written(field.read(vector)) for name, field in layout.items()}


def _written(values: Floats) -> str:
    if values.ndim > 1:
        return " ".join(f"[{_written(row)}]" for row in values)
    return " ".join(f"{value:g}" for value in values.reshape(-1))
