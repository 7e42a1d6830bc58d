"""Two agents of your own for Why First?, one of them with memory.

python examples/own_agent.py, or from this folder:
runnerup benchmark why_first --agents own_agent:Grudge own_agent:Sprinter random
"""

import numpy as np

import runnerup


class Sprinter:
    """Plays its highest card on its own figure."""

    def __init__(self, game: runnerup.Game) -> None:
        self.figures = game.observation_layout["figures"].size

    def act(self, view: runnerup.View) -> np.ndarray:
        kind, target = np.divmod(np.arange(view.masks.shape[1]), self.figures)
        return np.where(view.masks, 1 + kind * (target == 0), 0).argmax(axis=1)


class Grudge:
    """Plays its lowest card on whoever has pushed it back most in this whole game.

    An observation shows only this stage, so it keeps count itself. A match gives each seat its own
    agent, keeps each game in its row, and shows it every step.
    """

    def __init__(self, game: runnerup.Game) -> None:
        self.layout = game.observation_layout
        self.figures = self.layout["figures"].size
        self.harm = np.zeros((0, self.figures))

    def act(self, view: runnerup.View) -> np.ndarray:
        if len(self.harm) != len(view):
            self.harm = np.zeros((len(view), self.figures))
        self.harm[view.first] = 0

        last_round = self.layout["round"].read(view.observations).argmax(axis=1) - 1
        played = self.layout["played"].read(view.observations)  # [row, round, player, target]
        on_me = played[np.arange(len(view)), last_round, :, 0]
        self.harm += np.maximum(-on_me, 0)

        enemy = 1 + self.harm[:, 1:].argmax(axis=1)
        target = np.arange(view.masks.shape[1]) % self.figures
        return (view.masks * (1 + (target == enemy[:, None]))).argmax(axis=1)


if __name__ == "__main__":
    game = runnerup.make_game("why_first")
    for agent in runnerup.benchmarks.run_benchmark(game, [Grudge, Sprinter, "random"]).agents:
        print(agent.name, agent.win_share)
