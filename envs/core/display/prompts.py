"""A game's rules and a seat's knowledge as plain text, for language models."""

from __future__ import annotations

from typing import TYPE_CHECKING

from runnerup.base.text import as_typed
from runnerup.envs.core.display import plain
from runnerup.envs.core.display.scene import Scene, default_players
from runnerup.envs.core.display.wording import counted
from runnerup.envs.core.provenance import changed_options

if TYPE_CHECKING:
    from runnerup.envs.core.game import Game
    from runnerup.envs.core.state import State


def rules_text(game: Game) -> str:
    heading = f"{game.title}, for {counted(game.num_players, 'player')}"
    if options := [f"{key}={as_typed(value)}" for key, value in changed_options(game).items()]:
        heading += f" ({', '.join(options)})"
    scene = Scene([game.new_state(0)], default_players(game), None)
    return "\n".join(filter(None, [f"{heading}. {game.summary}", scene.display.rules(scene)]))


def seat_text(state: State, seat: int) -> str:
    scene = Scene([state], default_players(state.game), seat)
    board, details = scene.display.board, scene.display.details
    lines = [f"You are player_{seat}, in seat {seat}."]
    if board is plain.board or details is plain.details:
        lines.append(_order_of_lists(scene, seat))
    if board is plain.board and details is plain.details:
        # The plain details have all that the plain board has, and say what it means.
        lines.append(scene.status())
    else:
        heading = f"{state.game.title}  {scene.status()}"
        lines += [str(line).rstrip() for line in [heading, *board(scene)]]
    return "\n".join([*lines, *details(scene)])


def _order_of_lists(scene: Scene, seat: int) -> str:
    """A layout doesn't say which of the two orders a field has, so both are spelt out."""
    players = [scene.who(each) for each in range(scene.game.num_players)]
    by_seat, from_own = ", ".join(players), ", ".join(players[seat:] + players[:seat])
    if by_seat == from_own:
        return f"Your observation's fields list the players in the order {by_seat}."
    return (
        f"In your observation's fields, a list that starts from your own seat is of {from_own}, "
        f"and a list by seat number is of {by_seat}."
    )
