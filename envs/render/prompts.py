"""A game's rules and a seat's knowledge as plain text, for language models."""

from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import as_typed, changed_options
from runnerup.envs.core.state import State
from runnerup.envs.render.scene import scene_of
from runnerup.envs.render.text import position_text


def rules_text(game: Game) -> str:
    options = [f"{key}={as_typed(value)}" for key, value in changed_options(game).items()]
    heading = f"{game.title}, for {game.num_players} players" + f" ({', '.join(options)})" * bool(
        options
    )
    scene = scene_of(game.new_state(0))
    return "\n".join(filter(None, [f"{heading}. {game.summary}", scene.part("rules")(scene)]))


def seat_text(state: State, seat: int) -> str:
    scene = scene_of(state, seat)
    board = position_text(scene).plain
    return "\n".join(
        [f"You are player_{seat}, in seat {seat}.", board, *scene.part("details")(scene)]
    )
