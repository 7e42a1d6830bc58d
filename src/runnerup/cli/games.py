"""`runnerup games`"""

from runnerup.cli.terminal import print_table
from runnerup.envs import catalogue
from runnerup.envs.core.game import Game


def games() -> None:
    """List the games and their options."""
    rows = [_row(catalogue.make_game(name)) for name in catalogue.games()]
    print_table(["game", "players", "options", "about"], rows)


def _row(game: Game) -> list[str]:
    fewest, most = game.player_counts[0], game.player_counts[-1]
    players = str(most) if fewest == most else f"{fewest} to {most}"
    return [game.name, players, ", ".join(game.options), game.summary]
