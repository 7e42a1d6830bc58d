"""The check of perfect recall, on which exact algorithms rely."""

from runnerup.envs.core.recall import BEFORE_THE_GAME, chained
from runnerup.testing.samples import Sample, require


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
