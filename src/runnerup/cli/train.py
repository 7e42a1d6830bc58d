"""`runnerup train`"""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from runnerup.base.faults import Terminated
from runnerup.base.importing import import_paths_in, imported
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
    learner: str | None = None,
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
    workers: WholeNumber | None = None,
    on_log: str | None = None,
    resume: TypedPath | None = None,
    trust: Trust = False,
) -> None:
    """Train an agent by self-play, against fixed opponents, or in a league.

    Args:
        game: One of `runnerup games`.
        learner: `ppo`, which is the default, `recurrent_ppo`, `mmd`, `rnad`, `nfsp`, `psro`, or
            your own as `module:name`.
        steps: The learner's decisions, rounded up to whole rollouts; by default the recipe's.
        seed: Decides the deals, the first weights and all exploration; by default 0.
        out: The run's folder; by default, a new one in `runs`. The same command goes on with an
            unfinished run there.
        option: A game option, such as `num_players=3`. Repeat it for more.
        opponents: Agents, `self`, `past` or `league`; by default `self`.
        init: A trained policy to fine-tune, such as `ppo` or a run, in its own architecture.
        config: A TOML file of settings.
        set: One setting, such as `learning_rate=1e-3`. Repeat it for more.
        device: As torch names it; by default `cpu`.
        workers: The processes that share the run; by default 1. Under torchrun, all of its own.
        on_log: A function, as `module:name`, that gets each rollout's figures as a dict.
        resume: A run's folder to go on with. With `--steps`, it is extended to that many in all.
    """
    flags = {"seed": seed, "opponents": opponents, "device": device, "recipe": recipe, "init": init}
    settings = settings_from(set, learner=learner, steps=steps, workers=workers, **flags)
    hook = imported("on_log", on_log) if on_log else None
    if resume is not None:
        from runnerup.train.settings import OF_THE_MACHINE

        if game or settings.keys() - {"steps", *OF_THE_MACHINE} or out or option or config:
            raise ValueError(
                "--resume takes all but --steps, --device, --workers and --set threads from the "
                "run's folder, so give it nothing else"
            )
        from runnerup.train import resume_training

        folder, going_on = resume, partial(resume_training, resume, on_log=hook, trust=trust)
        _with_progress(partial(going_on, **settings), resume, trust)
    elif game is None:
        raise ValueError("name a game to train on, or a run to --resume")
    else:
        options = values_from("--option", option)
        folder = out or dated_path("runs", make_game(game, **options).name)
        keywords = {"options": options, "config": config, "on_log": hook, "trust": trust}
        train_with_progress(game, folder, settings, **keywords)
    if folder.exists():  # Under torchrun, only the first node has it.
        print(f"The run is saved in {folder}")


def train_with_progress(game: str, folder: Path, settings: dict[str, Any], **keywords: Any) -> None:
    from runnerup.train import train_agent

    if arguments := settings.keys() & inspect.signature(train_agent).parameters.keys():
        raise ValueError(f"unknown setting {min(arguments)!r}: runnerup train --help has the flags")
    run = partial(train_agent, game, folder, **keywords, **settings)
    _with_progress(run, folder, keywords.get("trust", False))


def _with_progress(run: Callable[..., Path], folder: Path, trust: bool) -> None:
    from runnerup.train.runs.manifest import MANIFEST, read_manifest

    try:
        with progress_bar("Training", 1) as update:
            run(
                on_progress=lambda done, steps, _: update(done / steps),
                on_evaluation=lambda point: update(None, _headline(point)),
            )
            update(1)
    except (KeyboardInterrupt, Terminated) as error:
        if (folder / MANIFEST).is_file():
            config = read_manifest(folder).config
            flags = ["--trust"] if trust or import_paths_in(config) else []
            flags += ["--workers", str(config["workers"])] if config.get("workers", 1) != 1 else []
            command = as_command(["runnerup", "train", "--resume", str(folder), *flags])
            error.add_note(f"(The run is saved. To go on: {command})")
        raise


def _headline(point: dict[str, float]) -> str:
    """Against the strongest baseline. In most games the return is the win share."""
    if "nash_conv" in point:
        return f"NashConv {point['nash_conv']:.3f}"
    rival = [name for name in point if name.startswith("win_share")][-1].split("_")[-1]
    share, mean_return = point[f"win_share_against_{rival}"], point[f"return_against_{rival}"]
    returns = "" if mean_return == share else f", return {mean_return:.3f}"
    return f"win share {share:.3f}{returns} against {rival}"
