"""`runnerup train`"""

from pathlib import Path

from runnerup.cli.arguments import GameOptions, WholeNumber, game_from, new_folder
from runnerup.cli.terminal import progress_bar
from runnerup.envs.core.game import Game


def train(
    game: str,
    /,
    *,
    steps: WholeNumber = 1_000_000,
    seed: WholeNumber = 0,
    out: Path | None = None,
    option: GameOptions = None,
) -> None:
    """Train a MaskablePPO agent against random players.

    Args:
        game: One of `runnerup games`.
        steps: The learner's decisions, rounded up to whole rollouts.
        seed: Decides the deals, the first weights and all exploration.
        out: A new folder for the run; by default, one in `runs`.
        option: A game option, such as `num_players=3`. Repeat it for more.
    """
    rules = game_from(game, option)
    folder = out or new_folder("runs", rules.name)
    train_with_progress(rules, folder, steps, seed)
    print(f"The run is saved in {folder}")


def train_with_progress(game: Game, folder: Path, steps: int, seed: int) -> None:
    from runnerup.train import train_agent

    with progress_bar("Training", steps) as update:

        def show(steps_done: int, mean_return: float | None) -> None:
            update(steps_done, "" if mean_return is None else f"mean return {mean_return:.3f}")

        train_agent(
            game.name, folder, steps=steps, seed=seed, options=game.options, on_progress=show
        )
