"""Printing, and asking: key by key in a terminal, and line by line anywhere else."""

import functools
import sys
from collections.abc import Callable, Mapping
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from runnerup.envs.core.display.plain import COLUMNS

_Answer = TypeVar("_Answer")
_PROMPT = "> "


class Screen:
    def __init__(self) -> None:
        # Markup is off, so that names and paths stay text.
        self._console = Console(markup=False, emoji=False, highlight=False)
        self.is_terminal = sys.stdout.isatty() and not self._console.is_dumb_terminal
        self.takes_keys = self.is_terminal and sys.stdin.isatty()

    def show(self, *lines: str | Text) -> None:
        for line in lines:
            self._console.print(line, soft_wrap=True)

    def explain(self, paragraphs: str) -> None:
        self._console.print(paragraphs, width=min(self._console.width, COLUMNS))

    def clear(self) -> None:
        self._console.clear()

    def ask(
        self,
        lines: Callable[[], list[Text]],
        respond: Callable[[str], _Answer | None],
        keys: Mapping[str, str],
    ) -> _Answer:
        """Show `lines` and pass on what is typed, until `respond` returns an answer.

        Its ValueErrors are shown, and an EOFError ends the asking, as the end of the input does.
        `keys` gives the word that a key stands for on an empty line.
        """
        if self.takes_keys:
            return self._ask_key_by_key(lines, respond, keys)
        self.show(*lines())
        while True:
            try:
                typed = input(_PROMPT)
            finally:
                if not sys.stdin.isatty():
                    print()
            try:
                if (answer := respond(typed)) is not None:
                    return answer
                self.show(*lines())
            except ValueError as mistake:
                self.show(str(mistake))

    def _ask_key_by_key(
        self,
        lines: Callable[[], list[Text]],
        respond: Callable[[str], _Answer | None],
        keys: Mapping[str, str],
    ) -> _Answer:
        # Every command imports this module, and most never ask anything.
        from prompt_toolkit import ANSI, PromptSession
        from prompt_toolkit.filters import Condition
        from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

        mistakes: list[Text] = []

        def message() -> ANSI:
            with self._console.capture() as captured:
                self._console.print(*lines(), *mistakes, sep="\n")
            return ANSI(captured.get() + _PROMPT)

        def enter(event: KeyPressEvent, typed: str) -> None:
            event.current_buffer.reset()
            mistakes.clear()
            try:
                if (answer := respond(typed)) is not None:
                    event.app.exit(result=answer)
            except ValueError as mistake:
                mistakes.append(Text(str(mistake), "bold"))
            except EOFError as leaving:
                event.app.exit(exception=leaving)

        bindings = KeyBindings()
        session: PromptSession[_Answer] = PromptSession(
            message, key_bindings=bindings, erase_when_done=True
        )
        bindings.add("enter")(lambda event: enter(event, event.current_buffer.text))
        on_empty_line = Condition(lambda: not session.default_buffer.text)
        for key, word in keys.items():
            bindings.add(key, filter=on_empty_line)(functools.partial(enter, typed=word))
        return session.prompt()
