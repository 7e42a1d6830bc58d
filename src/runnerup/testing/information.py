"""Checks on what exact algorithms rely on: perfect recall, and the list of deals."""

import itertools
import math
from collections import Counter

from runnerup.envs.core import raw
from runnerup.envs.core.recall import BEFORE_THE_GAME, chained
from runnerup.testing.samples import Sample, require

_MOST_DEALS = 2000
_DEVIATIONS = 6


def check_recall(sample: Sample) -> None:
    game = sample.game
    for seat in range(game.num_players) if game.traits.recall == "perfect" else []:
        pasts: dict[bytes, str] = {}
        latest = dict.fromkeys(range(sample.games), BEFORE_THE_GAME)
        for batch, actions in sample.steps():
            for row, (key, action) in list(latest.items()):
                seen = batch.observations[row, seat]
                latest[row] = chained(seat, key, action, seen), int(actions[row, seat])
                require(
                    pasts.setdefault(seen.tobytes(), latest[row][0]) == latest[row][0],
                    f"its recall is perfect, but seat {seat} observes the same after two pasts, "
                    f"one of them in the game with seed {batch.seeds[row]}",
                )
                if batch.done[row]:
                    del latest[row]


def check_deals(sample: Sample) -> None:
    game = sample.game
    deals = [*itertools.islice(game.list_deals(raw.setups(game)[0]) or [], _MOST_DEALS + 1)]
    if not 0 < len(deals) <= _MOST_DEALS:
        return
    chances: Counter[bytes] = Counter()
    for position, chance in deals:
        chances[game.state_from(position, 0).global_state().tobytes()] += chance  # type: ignore[assignment]
    require(math.isclose(chances.total(), 1), "the chances of list_deals must add up to 1")
    states = game.new_batch(10 * _MOST_DEALS, sample.seed).global_states()
    counts = Counter(state.tobytes() for state in states)
    for deal in chances | counts:
        expected = len(states) * chances[deal]
        require(
            abs(counts[deal] - expected) <= _DEVIATIONS * (math.sqrt(expected) + bool(expected)),
            f"list_deals expects a deal {expected:.0f} times, but start dealt it {counts[deal]}",
        )
    twins = [game.batch_from(game.state_from(each, seed) for each, _ in deals) for seed in (0, 1)]
    while not twins[0].done.all():
        actions = twins[0].random_actions()
        rewards = [twin.step(actions)[0] for twin in twins]
        is_same = (twins[0].observations == twins[1].observations).all()
        require(
            is_same and (rewards[0] == rewards[1]).all(),
            "it lists its deals, so no chance may come after them",
        )
