"""Optional hooks are found by their names, so a misspelt one would be passed over in silence."""

from collections.abc import Mapping


def refuse_misspelt(owner: str, defined: Mapping[str, object], hooks: Mapping[str, type]) -> None:
    """Refuse a name that is nearly that of a missing hook, if its value is of the hook's type."""
    for name, value in defined.items():
        if name in hooks or name.startswith("_"):
            continue
        for hook, kind in hooks.items():
            if hook not in defined and isinstance(value, kind) and _is_nearly(name, hook):
                raise ValueError(
                    f"{owner} has {name!r}, which would be ignored: did you mean {hook!r}? "
                    "If not, begin its name with an underscore"
                )


def _is_nearly(name: str, hook: str) -> bool:
    """Whether, case aside, one letter was added, dropped, changed or moved."""
    return bool(_with_a_letter_dropped(name.lower()) & _with_a_letter_dropped(hook.lower()))


def _with_a_letter_dropped(word: str) -> set[str]:
    """And the word itself."""
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}
