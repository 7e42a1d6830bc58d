"""Which move a language model's reply chose. Where that is in doubt, it chose none."""

import itertools
import json
import re
from collections.abc import Collection

_TAG = "think|thinking|thought|reasoning|scratchpad|analysis"
_THINKING = [
    rf"<({_TAG})>.*?</\1>",
    # All before an end, since a chat template may have made the start.
    rf"\A.*(</({_TAG})>|\[/think\]|<\|channel\|>final<\|message\|>)",
    # All after a start that has no end, since the reply was cut short.
    rf"(<({_TAG})>|\[think\]|<\|channel\|>analysis).*",
]

_AS_ASCII = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d", "-")  # Dashes and minuses.
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | {"\uff0b": "+", "\uff1a": ":", "\u3002": "."}  # As in Chinese text.
)
_FENCE = re.compile(r"```[a-z]*[ \t]*\n|```")
_LATEX = re.compile(r"\\(?:boxed|text|textbf)\{([^{}]*)\}")
_BLANKS, _BRACKETS, _STOPS = ",*_`'\"$#", "()[]{}<>", ".!;"

# "That is my final answer." announces none.
_LABEL = re.compile(r"final[\s_*-]+answer(?![*_]*[.!])", re.IGNORECASE)
_AFTER_LABEL = re.compile(r"[*_`\" \t]*(?:is\b[*_ ]*:?|[:=\n])", re.IGNORECASE)
# Any other word before the label may deny it or suppose it: "if I were last, my final answer is".
_LEAD_IN = re.compile(
    r"([\W_]|my|the|so|thus|therefore|hence|here|is|'s|ok|okay|wait|actually|correction|revised)*",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(
    r"^[^\w\n]*(?:but )?(?:wait|actually|no[,.!]|hmm|oops|sorry|correction|scratch that|on second)",
    re.IGNORECASE | re.MULTILINE,
)
# The prompt's own `<move>` must not be read as First to Reverse's `move`.
_PLACEHOLDER = re.compile(r"[<\[{][ *`]*move[ *`]*[>\]}]", re.IGNORECASE)


def move_chosen_in(reply: str, names: Collection[str]) -> str | None:
    """The one of `names` that is the reply's last final answer, its JSON `move`, or all of it."""
    text = _without_thinking(reply).replace("\r\n", "\n")
    moves = _Moves(names)
    text, in_json = _split_off_json(_FENCE.sub("\n", text))
    text = _without_latex(text).translate(_AS_ASCII)
    answers = [] if in_json is None else [in_json]
    if labels := list(_LABEL.finditer(text)):
        answers.append(_answer_after(labels[-1], moves))
    chosen = {moves.named_by(answer) for answer in answers or [text]}
    return chosen.pop() if len(chosen) == 1 else None


class _Moves:
    """Compares text with the legal moves' names, word for word."""

    def __init__(self, names: Collection[str]) -> None:
        # A sign that some name has is no decoration.
        blanks, brackets, stops = (
            "".join(set(signs).difference(*names)) for signs in (_BLANKS, _BRACKETS, _STOPS)
        )
        self._blanks = dict.fromkeys(map(ord, blanks), " ")
        self._openers, self._closers = f" {brackets}", f" {brackets}{stops}"
        self._spellings = {name: " ".join(self.words_of(name)) for name in names}
        self._vocabulary = {"and", "or", *" ".join(self._spellings.values()).lower().split()}

    def words_of(self, text: str) -> list[str]:
        bare = " ".join(text.translate(_AS_ASCII).translate(self._blanks).split())
        bare = re.sub(r"^[-\u2022] (?!\d)", "", bare)  # A bullet, unless it may be a minus.
        return bare.lstrip(self._openers).rstrip(self._closers).split()

    def may_go_on_with(self, line: str) -> bool:
        """Whether the line may be more of an answer, rather than a remark on it."""
        words = self.words_of(line.lower())
        return all(word in self._vocabulary or word[-1].isdigit() for word in words)

    def named_by(self, answer: str) -> str | None:
        """Letter case counts only where it tells two moves apart."""
        if _PLACEHOLDER.search(answer) or answer.rstrip().endswith((",", "..")):
            return None
        said, spelt = " ".join(self.words_of(answer)), self._spellings
        found = [name for name in spelt if said and spelt[name].lower() == said.lower()]
        if len(found) > 1:
            found = [name for name in found if spelt[name] == said]
        return found[0] if len(found) == 1 else None


def _without_thinking(reply: str) -> str:
    for thought in _THINKING:
        reply = re.sub(thought, "\n", reply, flags=re.IGNORECASE | re.DOTALL)
    return reply


def _without_latex(text: str) -> str:
    while _LATEX.search(text):
        text = _LATEX.sub(r"\1", text)
    return text


def _split_off_json(text: str) -> tuple[str, str | None]:
    """The text around its one JSON object, if that ends a line and has a `move`; and the move."""
    start, end = text.find("{"), text.rfind("}") + 1
    before, after = text[:start], text[end:]
    try:
        move = {key.lower(): value for key, value in json.loads(text[start:end]).items()}["move"]
    except (ValueError, KeyError, RecursionError):
        return text, None
    stands_alone = re.search(r"(\A|[\n:.])[` ]*\Z", before) and re.match(r"[`. ]*(\n|\Z)", after)
    if not stands_alone or _SECOND_THOUGHTS.search(after):
        return text, ""
    before = re.sub(rf"{_LABEL.pattern}\W*\Z", "", before, flags=re.IGNORECASE)
    return before + after, " ".join(map(str, move)) if isinstance(move, list) else str(move)


def _answer_after(label: re.Match[str], moves: _Moves) -> str:
    """The rest of the label's line, or else the next line. It is empty if it is no commitment."""
    colon = _AFTER_LABEL.match(label.string, label.end())
    *_, lead_in = re.split(r"[\n.!?;]| - ", label.string[: label.start()])
    if not colon or not _LEAD_IN.fullmatch(lead_in):
        return ""
    lines = [line for line in label.string[colon.end() :].splitlines() if moves.words_of(line)]
    if _SECOND_THOUGHTS.search("\n".join(lines[1:])):
        return ""
    # So that a placement with a square on each line is not read as its first square.
    return " ".join([*lines[:1], *itertools.takewhile(moves.may_go_on_with, lines[1:])])
