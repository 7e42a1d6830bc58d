"""`runnerup games`"""

from runnerup.cli.terminal import print_table
from runnerup.envs import catalogue
from runnerup.envs.core.game import Game, option_names


def games() -> None:
    """List the games and their options."""
    # By its id, in case a newer version is installed but can't be loaded.
    ids = [f"{name}-v{catalogue.versions_of(name)[-1]}" for name in catalogue.games()]
    rows = [_row(catalogue.make_game(each)) for each in ids]
    print_table(["game", "players", "options", "about"], rows)


def _row(game: Game) -> list[str]:
    fewest, most = game.player_counts[0], game.player_counts[-1]
    players = str(most) if fewest == most else f"{fewest} to {most}"
    return [game.name, players, ", ".join(option_names(game)), game.summary]
