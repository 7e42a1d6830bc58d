"""A game's rules and a seat's knowledge as plain text, for language models."""

from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import as_typed, changed_options
from runnerup.envs.core.state import State
from runnerup.envs.render import plain
from runnerup.envs.render.scene import Scene, scene_of
from runnerup.envs.render.text import position_text
from runnerup.envs.render.wording import counted


def rules_text(game: Game) -> str:
    heading = f"{game.title}, for {counted(game.num_players, 'player')}"
    if options := [f"{key}={as_typed(value)}" for key, value in changed_options(game).items()]:
        heading += f" ({', '.join(options)})"
    scene = scene_of(game.new_state(0))
    return "\n".join(filter(None, [f"{heading}. {game.summary}", scene.part("rules")(scene)]))


def seat_text(state: State, seat: int) -> str:
    scene = scene_of(state, seat)
    board, details = scene.part("board"), scene.part("details")
    lines = [f"You are player_{seat}, in seat {seat}."]
    if board is plain.board or details is plain.details:
        lines.append(_order_of_lists(scene, seat))
    # The plain details have all that the plain board has, and say what it means.
    is_repeated = board is plain.board and details is plain.details
    lines.append(scene.status() if is_repeated else position_text(scene).plain)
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
