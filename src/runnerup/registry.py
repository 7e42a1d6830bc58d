"""Environments by the name of their game, with opponents by theirs."""

from typing import Any

from gymnasium.vector import AutoresetMode

from runnerup.agents.naming.catalogue import Opponents, line_up_of
from runnerup.base.paths import PathName
from runnerup.envs.adapters.aec import AecEnv
from runnerup.envs.adapters.gym_env import GymEnv
from runnerup.envs.adapters.gym_vector import GymVectorEnv
from runnerup.envs.adapters.parallel import ParallelEnv
from runnerup.envs.adapters.single_seat import SingleSeat
from runnerup.envs.adapters.spectator import Spectator, render_metadata
from runnerup.envs.catalogue import game_for


def env(
    game: str,
    *,
    illegal: str = "substitute",
    max_cycles: int | None = None,
    render_mode: str | None = None,
    render_seat: int | str | None = None,
    record: bool | PathName = False,
    **options: Any,
) -> AecEnv:
    """A PettingZoo AEC environment. `illegal` is "substitute" or "raise"."""
    rules = game_for(env, game, options)
    return AecEnv(
        rules,
        illegal=illegal,
        max_cycles=max_cycles,
        render_mode=render_mode,
        render_seat=render_seat,
        record=record,
    )


def parallel_env(
    game: str,
    *,
    illegal: str = "substitute",
    max_cycles: int | None = None,
    render_mode: str | None = None,
    render_seat: int | str | None = None,
    record: bool | PathName = False,
    **options: Any,
) -> ParallelEnv:
    """A PettingZoo parallel environment. `illegal` is "substitute" or "raise"."""
    rules = game_for(parallel_env, game, options)
    return ParallelEnv(
        rules,
        illegal=illegal,
        max_cycles=max_cycles,
        render_mode=render_mode,
        render_seat=render_seat,
        record=record,
    )


def single_seat(
    game: str,
    *,
    opponents: Opponents = "builtin@random",
    seat: int | None = None,
    illegal: str = "substitute",
    skip_forced: bool = False,
    render_mode: str | None = None,
    render_seat: int | str | None = None,
    record: bool | PathName = False,
    **options: Any,
) -> SingleSeat:
    rules = game_for(single_seat, game, options)
    makers, names = line_up_of(opponents, rules)
    return SingleSeat(
        rules,
        makers,
        names=names,
        spectator=Spectator(rules, render_mode, render_seat, record),
        seat=seat,
        illegal=illegal,
        skip_forced=skip_forced,
    )


def gym_env(game: str, **settings: Any) -> GymEnv:
    return GymEnv(single_seat(game, **settings))


# `gymnasium.make` looks here before it offers the modes "rgb_array_list" and "ansi_list".
gym_env.metadata = render_metadata()  # type: ignore[attr-defined]


def gym_vector_env(
    game: str,
    num_envs: int,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **settings: Any,
) -> GymVectorEnv:
    return GymVectorEnv(single_seat(game, **settings), num_envs, autoreset_mode)
