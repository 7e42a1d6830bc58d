"""How the population's members differ: python scripts/population.py

Disagreement is the mean total variation between two members' probabilities, over the decisions of
games among members that are drawn at random.
"""

import itertools

import numpy as np

import runnerup
from runnerup.agents.population import PREFIX, members_of
from runnerup.envs.core.player import as_player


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
    print("| game | member | most like | disagreement with that |")
    print("| --- | --- | --- | --- |")
    for game in filter(members_of, map(runnerup.make_game, runnerup.games())):
        apart = disagreements(game)
        for name in members_of(game):
            gap, nearest = min((apart[pair], pair[1]) for pair in apart if pair[0] == name)
            print(f"| {game.title} | `{name}` | `{nearest}` | {gap:.2f} |".replace(PREFIX, ""))


if __name__ == "__main__":
    main()
