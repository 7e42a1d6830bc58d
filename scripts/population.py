"""How the population's members differ: python scripts/population.py

Ratings are from `benchmarks/results/population-*`. Disagreement is the mean total variation between
two members' probabilities, over the decisions of games among members that are drawn at random.
"""

import itertools
from pathlib import Path

import numpy as np

import runnerup
from runnerup.agents.population import PREFIX, members_of
from runnerup.benchmarks import Results, load_results
from runnerup.envs.core.player import as_player

RESULTS = Path(__file__).parents[1] / "benchmarks" / "results"


def disagreements(game: runnerup.Game, games: int = 64) -> dict[tuple[str, str], float]:
    names = members_of(game)
    players = [as_player(runnerup.make_agent(name, game, seed=0), game) for name in names]
    batch, seats = game.new_batch(games, seed=0, auto_reset=False), range(game.num_players)
    seated = np.random.default_rng(0).integers(len(names), size=batch.to_act.shape)
    answers = []
    while not batch.done.all():
        view = batch.view(0)
        answers.append([each.probabilities(view)[view.masks.sum(axis=1) > 1] for each in players])
        moves = np.array([[each.act(batch.view(seat)) for seat in seats] for each in players])
        batch.step(np.take_along_axis(moves.transpose(0, 2, 1), seated[None], axis=0)[0])
    chances = dict(zip(names, map(np.concatenate, zip(*answers, strict=True)), strict=True))
    return {
        (one, other): float(abs(chances[one] - chances[other]).sum(axis=1).mean() / 2)
        for one, other in itertools.permutations(names, 2)
    }


def main() -> None:
    print("| game | member | rating | most like | disagreement with that |")
    print("| --- | --- | --- | --- | --- |")
    for folder in sorted(RESULTS.glob("population-*"), reverse=True):
        results = load_results(folder)
        assert isinstance(results, Results)
        assert results.cross_play
        assert results.cross_play.ratings
        game = runnerup.make_game(results.game.id)
        apart = disagreements(game)
        for name, elo in results.cross_play.ratings.elo.items():
            gap, nearest = min((apart[pair], pair[1]) for pair in apart if pair[0] == name)
            rating = f"{elo.mean:+.0f} ({elo.low:+.0f} to {elo.high:+.0f})"
            row = f"| {game.title} | `{name}` | {rating} | `{nearest}` | {gap:.2f} |"
            print(row.replace(PREFIX, ""))


if __name__ == "__main__":
    main()
