"""Running all the checks."""

from runnerup.base import checks
from runnerup.envs.catalogue import game_class
from runnerup.envs.core.game import Game, require_game
from runnerup.testing import baselines, deals, display, recall, rules, secrets, storage, structure
from runnerup.testing.samples import Sample

_CHECKS = [
    rules.check_random_games,
    rules.check_that_games_repeat,
    secrets.check_observations,
    secrets.check_determinizations,
    secrets.check_games_that_looked_alike,
    secrets.check_steps_that_look_alike,
    storage.check_moves,
    storage.check_positions,
    storage.check_copies,
    structure.check_seats,
    structure.check_pointers,
    recall.check_recall,
    deals.check_deals,
    display.check_text,
    display.check_pictures,
    baselines.check_heuristic,
    baselines.check_features,
    baselines.check_recipes,
]
_NUMBA_TRACEBACK = "NUMBA_DISABLE_JIT=1 gives a traceback into the kernel"


def check_game(game: Game | type[Game] | str, *, games: int = 128, seed: int = 0) -> None:
    """Test a game's rules, traits, secrets, axes, files, display and baselines on random games.

    An AssertionError names the first thing that is wrong. It can't tell whether the rules are the
    ones that you meant, so test those too.

    Args:
        game: a game with its options; or its class or name, for each of its numbers of players.
        games: how many are played. More find rarer faults.
        seed: the seed of those games.
    """
    games, seed = checks.integer("games", games, 2, 2**16), checks.seed(seed)
    for each in _games_meant(game):
        sample = Sample(each, games, seed)
        for check in _CHECKS:
            try:
                check(sample)
            except AssertionError as error:
                raise AssertionError(f"{each}: {error}") from None
            except Exception as error:
                hint = f" ({_NUMBA_TRACEBACK})" * isinstance(error, IndexError)
                cause = f"{check.__name__} met {type(error).__name__}: {error}{hint}"
                raise AssertionError(f"{each}: {cause}") from error


def _games_meant(game: Game | type[Game] | str) -> list[Game]:
    kind: object = game_class(game) if isinstance(game, str) else game
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        require_game(game)
        return [game]  # type: ignore[list-item]
    make: type = kind
    counts = kind.player_counts
    return [make(num_players=count) for count in counts] if len(counts) > 1 else [make()]
