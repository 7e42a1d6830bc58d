"""`runnerup train`"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from runnerup.base.text import as_command
from runnerup.cli.arguments import (
    Assignments,
    Names,
    Recipe,
    Trust,
    TypedPath,
    WholeNumber,
    dated_path,
    settings_from,
    values_from,
)
from runnerup.cli.terminal import progress_bar
from runnerup.envs.catalogue import make_game


def train(
    game: str | None = None,
    /,
    *,
    steps: WholeNumber | None = None,
    seed: WholeNumber | None = None,
    out: TypedPath | None = None,
    option: Assignments = None,
    opponents: Names | None = None,
    recipe: Recipe = None,
    init: str | None = None,
    config: TypedPath | None = None,
    set: Assignments = None,
    device: str | None = None,
    resume: TypedPath | None = None,
    trust: Trust = False,
) -> None:
    """Train a MaskablePPO agent against fixed opponents, itself, or a league.

    Args:
        game: One of `runnerup games`.
        steps: The learner's decisions, rounded up to whole rollouts; by default the recipe's.
        seed: Decides the deals, the first weights and all exploration; by default 0.
        out: A new folder for the run; by default, one in `runs`.
        option: A game option, such as `num_players=3`. Repeat it for more.
        opponents: Agents, `self`, `past` or `league`; by default `self`.
        init: A trained policy to fine-tune, such as `ppo` or a run, in its own architecture.
        config: A TOML file of settings.
        set: One setting, such as `learning_rate=1e-3`. Repeat it for more.
        device: As torch names it; by default `cpu`.
        resume: A run's folder to go on with. With `--steps`, it is extended to that many in all.
    """
    flags = {"seed": seed, "opponents": opponents, "device": device, "recipe": recipe, "init": init}
    settings = settings_from(set, steps=steps, **flags)
    if resume is not None:
        if game or settings.keys() - {"steps"} or out or option or config:
            raise ValueError(
                "--resume takes all but --steps from the run's folder, so give it nothing else"
            )
        from runnerup.train import resume_training

        folder = resume
        _with_progress(partial(resume_training, resume, trust=trust, **settings), resume, trust)
    elif game is None:
        raise ValueError("name a game to train on, or a run to --resume")
    else:
        options = values_from("--option", option)
        folder = out or dated_path("runs", make_game(game, **options).name)
        train_with_progress(game, folder, settings, options=options, config=config, trust=trust)
    print(f"The run is saved in {folder}")


def train_with_progress(game: str, folder: Path, settings: dict[str, Any], **keywords: Any) -> None:
    from runnerup.train import train_agent
    from runnerup.train.recipes import merged
    from runnerup.train.settings import validated

    validated(merged({}, settings))  # Or `--set out=...` would pass for an argument.
    _with_progress(
        partial(train_agent, game, folder, **keywords, **settings),
        folder,
        keywords.get("trust", False),
    )


def _with_progress(run: Callable[..., Path], folder: Path, trust: bool) -> None:
    from runnerup.train.runs.manifest import MANIFEST, read_manifest
    from runnerup.train.runs.trust import agents_in_code, classes_in

    try:
        with progress_bar("Training", 1) as update:
            run(
                on_progress=lambda done, steps, _: update(done / steps),
                on_evaluation=lambda point: update(None, _headline(point)),
            )
            update(1)
    except KeyboardInterrupt as error:
        if (folder / MANIFEST).is_file():
            settings = read_manifest(folder)[1]
            flags = ["--trust"] if trust or classes_in(settings) or agents_in_code(settings) else []
            command = as_command(["runnerup", "train", "--resume", str(folder), *flags])
            error.add_note(f"(The run is saved. To go on: {command})")
        raise


def _headline(point: dict[str, float]) -> str:
    """Against the strongest baseline. In most games the return is the win share."""
    if "nash_conv" in point:
        return f"NashConv {point['nash_conv']:.3f}"
    rival = [name for name in point if name.startswith("win_share")][-1].split("_")[-1]
    share, mean_return = point[f"win_share_against_{rival}"], point[f"return_against_{rival}"]
    returns = f", return {mean_return:.3f}" * (mean_return != share)
    return f"win share {share:.3f}{returns} against {rival}"
