"""Checks that games can be played to their end, as the traits say."""

import numpy as np

from runnerup.base.arrays import Bools, Floats
from runnerup.envs.core import raw
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.layout import Layout, within_bounds
from runnerup.testing.samples import Sample, require, require_of_rows

_PATIENCE = 10_000  # Steps, in a game that states no bound.
_ROUNDING = 1e-9


def check_random_games(sample: Sample) -> None:
    game, traits = sample.game, sample.game.traits
    for name in {*traits.random_options, *traits.options_for_decisions}:
        require(name in game.options, f"its traits name {name!r}, which is none of its options")
    has_acted, most_at_once = np.zeros((sample.games, game.num_players), np.bool_), 0
    for step, (batch, _) in enumerate(sample.steps()):
        check_masks(batch)
        check_bounds(batch)
        if step == 0:
            fault = "start changes returns, which no step would pay as a reward: do so in play"
            require_of_rows(batch, ~raw.tables(batch)["returns"].any(axis=1), fault)
        if traits.options_for_decisions:
            fault = "seat {seat} has a choice, so options_for_decisions must be empty"
            require_of_rows(batch, batch.masks.sum(axis=2) == 1, fault)
        if step == (traits.max_steps or _PATIENCE):
            require_of_rows(
                batch, batch.done, f"it isn't over, but max_steps is {traits.max_steps}"
            )
        shares = raw.tables(batch)["win_shares"]
        require_of_rows(
            batch, batch.done | ~shares.any(axis=1), "win_shares are set before the end"
        )
        at_once = batch.to_act.sum(axis=1)
        if traits.dynamics == "sequential":
            require_of_rows(batch, at_once < 2, "its dynamics are sequential, but two seats act")
        has_acted |= batch.to_act
        most_at_once = max(most_at_once, at_once.max())
    require(
        traits.dynamics == "sequential" or most_at_once > 1,
        "its dynamics are simultaneous, but no two seats ever act at once",
    )
    require_of_rows(batch, has_acted, "seat {seat} has never had to act")
    _check_outcomes(batch)


def check_masks(batch: Batch) -> None:
    wait, masks = batch.game.wait_action, raw.padded_masks(batch)
    require_of_rows(
        batch, batch.done | batch.to_act.any(axis=1), "no seat must act, nor is it done"
    )
    has_move = masks[..., :wait].any(axis=2)
    require_of_rows(batch, has_move | ~batch.to_act, "seat {seat} must act, but its mask is empty")
    marks_too_many = batch.to_act & masks[..., wait:].any(axis=2)
    require_of_rows(batch, ~marks_too_many, "seat {seat}'s mask marks an action past num_moves")


def check_bounds(batch: Batch) -> None:
    game = batch.game
    _check_fields(batch, game.observation_layout, batch.observations, "seat {seat}'s observation")
    _check_fields(batch, game.state_layout, batch.global_states(), "the global state")


def _check_fields(batch: Batch, layout: Layout, vectors: Floats, what: str) -> None:
    holds = within_bounds(layout, vectors)
    for name, field in [] if holds.all() else layout.items():
        written = vectors[..., field.slice][~holds[..., field.slice]]
        scaled = f" (the kernel must divide by the scale, {field.scale})" * (field.scale != 1)
        fault = (
            f"{what} has {name} outside its bounds, {field.low} to {field.high}: "
            f"it reads as {written[:1].sum() * field.scale:g}{scaled}"
        )
        require_of_rows(batch, holds[..., field.slice].all(axis=-1), fault)


def _check_outcomes(batch: Batch) -> None:
    traits, returns, shares = batch.game.traits, batch.final.returns, batch.final.win_shares

    def within(values: Floats, low: float, high: float) -> Bools:
        return (low - _ROUNDING <= values) & (values <= high + _ROUNDING)

    holds = within(returns, traits.min_return, traits.max_return)
    require_of_rows(batch, holds, "seat {seat}'s return is outside min_return to max_return")
    if (total := traits.return_sum) is not None:
        holds = within(returns.sum(axis=1), total, total)
        require_of_rows(batch, holds, f"the returns don't add up to the return_sum of {total}")
    winners, share = (shares != 0).sum(axis=1), shares.max(axis=1, keepdims=True)
    sharing = winners[:, None] + np.arange(traits.num_dummies + 1)
    holds = ((shares == 0) | (shares == share)).all(axis=1)
    holds &= (winners == 0) | within(share * sharing, 1, 1).any(axis=1)
    require_of_rows(batch, holds, "win_shares must be 1/k for each of k winners")
    is_ever_unpaid = not within(shares.sum(axis=1), 1, 1).all()
    require(is_ever_unpaid or not traits.num_dummies, "it has dummies, but they never win")
    require(shares.any() or shares.shape[1] == 1, "nobody ever wins: set win_shares, or end_game")


def check_that_games_repeat(sample: Sample) -> None:
    for (batch, _), (again, _) in zip(sample.steps(), sample.steps(), strict=True):
        fault = "the same seed and moves give another game: draw all chance from table.seed"
        require_of_rows(batch, raw.tables(batch) == raw.tables(again), fault)
