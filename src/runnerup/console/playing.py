"""A person in one seat, against agents in the others."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path

from rich.text import Text

from runnerup.agents import SearchAgent, TextAgent
from runnerup.agents.naming.catalogue import BUILT_IN, built_in, make_agent, resolve
from runnerup.agents.naming.searching import search_over
from runnerup.agents.naming.spec import AgentSpec
from runnerup.console.opinions import opinion_of, policy_of
from runnerup.console.screen import Screen
from runnerup.console.seating import agents_in
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.core.records import Record
from runnerup.envs.render.pickers import DIRECTIONS, Picker, picker_of
from runnerup.envs.render.scene import scene_of
from runnerup.envs.render.text import faint, position_text

_COMMAND = re.compile(r"\s*(?:(hint)(?:\s+(\S.*?))?|(help|\?|board|quit|q|exit))\s*", re.IGNORECASE)
_COMMANDS = """\
hint         search for a move; 'hint ppo' asks that agent
board        show the game again
help         show this
quit         stop here; the game is saved, and can go on later"""


class Sitting:
    """All that it prints comes from scenes that the person's seat is looking at."""

    def __init__(
        self, record: Record, seat: int, screen: Screen, rivals: Mapping[int, AgentSpec]
    ) -> None:
        self._record = record
        self._seat = seat
        self._screen = screen
        self._rivals = agents_in(record.game, rivals, record.seed)
        # A step compiles now, and not after a prompt, where typing ahead would go astray.
        trial = record.game.new_state(0)
        trial.step({each: trial.legal_actions(each)[0] for each in trial.to_act})
        # An agent that has seen the game so far plays on as if it had never stopped.
        for step in range(record.num_steps):
            self._rivals_actions(step)

    def play(self, path: Path) -> None:
        """Until the game ends or the person leaves. It is saved at `path` before each question."""
        record, screen = self._record, self._screen
        record.save(path)
        screen.explain(self._scene.display.how_to_play)
        screen.show(f"You have seat {self._seat}. At any time, type hint, help or quit.")
        screen.show(*self._scene.events())
        try:
            while not record.done:
                actions = self._rivals_actions(record.num_steps)
                if self._seat in record.state().to_act:
                    record.save(path)
                    actions[self._seat] = self._choose()
                record.step(actions)
                screen.show(*self._scene.events())
            screen.show("", position_text(self._scene))
        except (EOFError, KeyboardInterrupt):
            pass
        finally:
            record.save(path)

    @property
    def _scene(self) -> Scene:
        return scene_of(self._record, self._seat)

    def _rivals_actions(self, step: int) -> dict[int, int]:
        state = self._record.state(step)
        return {seat: int(rival.act(state.view(seat))[0]) for seat, rival in self._rivals.items()}

    def _choose(self) -> int:
        picker = picker_of(self._scene)
        keys = {direction: direction for direction in DIRECTIONS} | picker.keys
        self._screen.show("", position_text(self._scene), "")

        def lines() -> list[Text]:
            return [Text(picker.question, "bold"), *picker.lines()]

        def respond(typed: str) -> int | re.Match[str] | None:
            return _COMMAND.fullmatch(typed) or picker.answer(typed)

        while not isinstance(answer := self._screen.ask(lines, respond, keys), int):
            self._obey((answer[1] or answer[3]).lower(), answer[2], picker)
        return answer

    def _obey(self, command: str, adviser: str | None, picker: Picker) -> None:
        screen = self._screen
        if command == "hint":
            self._hint(adviser, picker)
        elif command == "board":
            screen.show(position_text(self._scene), "")
        elif command in ("help", "?"):
            screen.explain(f"{self._scene.display.how_to_play}\n\n{picker.instructions}\n")
            screen.show(faint(_COMMANDS), "")
        else:
            raise EOFError

    def _hint(self, name: str | None, picker: Picker) -> None:
        """The adviser gets this seat's views, and a seed that owes nothing to the deal's."""
        try:
            adviser, (*past, now) = _adviser(name, self._record.game), self._scene.states
            # The past is for its memory, and that of a search is its policy's.
            policy = dataclasses.replace(adviser, agent=policy_of(adviser.agent))
            for state in [] if isinstance(policy.agent, SearchAgent | TextAgent) else past:
                policy.act(state.view(self._seat))
            opinion = opinion_of(adviser, now, self._seat)
            advice = (
                now.action_from_name(self._seat, opinion.moves[0].name)
                if opinion.moves
                else int(adviser.act(now.view(self._seat))[0])
            )
        except (ValueError, OSError) as error:
            self._screen.show(f"No hint: {error}")
            return
        picker.select(advice)
        self._screen.show(*map(faint, opinion.lines()))
        self._screen.show(f"{adviser.name} suggests '{picker.names[advice]}'. Enter plays it.")


def _adviser(name: str | None, game: Game) -> Player:
    """By default, the strongest of ours that plays the game."""
    spec = resolve(name) if name else search_over(built_in("selfplay"))
    try:
        return Player(make_agent(spec, game, seed=0), spec.label, game.name)
    except DeclinedError:
        if name:
            raise
        return _adviser(BUILT_IN + "search", game)
