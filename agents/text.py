"""An agent that asks a language model."""

import copy
import random
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from runnerup.agents.replies import move_chosen_in
from runnerup.base import checks
from runnerup.base.arrays import Ints
from runnerup.envs.core.agent import check_same_game
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.view import View

_ASK = (
    "Choose one of the legal moves, exactly as it is written. You may reason first. "
    "End with a line that has nothing else: Final answer: <move>"
)
_ASK_AGAIN = (
    "Your last answer was no legal move, or not in the right form. Choose one of the legal moves, "
    "exactly as it is written, and reply with this one line: Final answer: <move>"
)
_PLAYS_AT_RANDOM = (
    "A TextAgent got no legal 'Final answer: <move>' in two replies, and plays a random move "
    "instead. Its reply_counts, and a benchmark's results, say how often that happens."
)


class ReplyCounts(NamedTuple):
    asked: int = 0
    asked_again: int = 0
    played_at_random: int = 0


class TextAgent:
    """Plays the move that a function from prompt to reply chooses.

    A prompt has the rules, the seat's knowledge and its legal moves. The reply's last line
    `Final answer: <move>` decides, or a JSON `move`, or a reply that is only a move. Thinking, as
    between `<think>` and `</think>`, is ignored. If there is no such answer, or an illegal one, it
    asks again once, and then plays a seeded random move. It doesn't ask about a forced move.

    Args:
        reply: takes a prompt and returns text.
        batched: `reply` takes a list of prompts instead, and returns a list.

    Attributes:
        reply_counts: the decisions that it has `asked` about, `asked_again` about, and
            `played_at_random`. A benchmark's results have them too.
    """

    reusable = True

    def __init__(self, game: Game, reply: Callable[[Any], Any], *, batched: bool = False) -> None:
        require_game(game)
        if not callable(reply):
            raise ValueError(f"reply must be a function of a prompt, not {checks.shown(reply)}")
        self._game, self._rules = game, game.rules_text()
        self._reply, self._batched = reply, checks.flag("batched", batched)
        self.reply_counts = ReplyCounts()
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        """Restart its random moves."""
        self._rng = random.Random(checks.seed(seed))

    def act(self, view: View) -> Ints:
        """Return one action for each row of the view, as [N] integers."""
        check_same_game(view, self._game)
        actions: Ints = view.masks.argmax(axis=1)
        open_rows = np.flatnonzero(view.masks.sum(axis=1) > 1).tolist()
        moves = {row: view.legal_moves(row) for row in open_rows}
        facts = {row: f"{view.text(row)}\n\nLegal moves: {'; '.join(moves[row])}" for row in moves}
        counts = [len(open_rows)]
        for request in (_ASK, _ASK_AGAIN):
            replies = self._replies(
                [f"{self._rules}\n\n{facts[row]}\n{request}" for row in open_rows]
            )
            for row, reply in zip(list(open_rows), replies, strict=True):
                if (name := move_chosen_in(reply, moves[row])) is not None:
                    actions[row] = moves[row][name]
                    open_rows.remove(row)
            counts.append(len(open_rows))
        if open_rows and not self.reply_counts.played_at_random:
            warnings.warn(_PLAYS_AT_RANDOM, stacklevel=1)
        for row in open_rows:
            actions[row] = self._rng.choice(list(moves[row].values()))
        self.reply_counts = ReplyCounts(*map(sum, zip(self.reply_counts, counts, strict=True)))
        return actions

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy.copy(self)  # The seats share the model.
        vars(twin)["_rng"] = copy.copy(self._rng)
        return twin

    def _replies(self, prompts: list[str]) -> list[str]:
        replies = (
            self._reply(prompts) if self._batched and prompts else [*map(self._reply, prompts)]
        )
        for reply in checks.items("the replies", replies, len(prompts)):
            if not isinstance(reply, str):
                raise ValueError(f"a reply must be text, not {checks.shown(reply)}")
        return list(replies)
