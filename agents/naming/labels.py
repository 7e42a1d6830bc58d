"""Labels before agents' names, as in `GRU=mine:Agent`."""

import json
import os
import re
from collections.abc import Iterable, Sequence

from runnerup.agents.naming.catalogue import AgentSource, is_no_path, resolve_all, word_for
from runnerup.agents.naming.searching import split_search
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base import checks
from runnerup.base.paths import checked_path
from runnerup.envs.core.records import LONGEST_NAME

_QUOTED = re.compile(r'("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+")=(.+)', re.DOTALL)


def resolve_labelled(sources: Sequence[AgentSource], trust: bool = False) -> list[AgentSpec]:
    """Any name among them may have a label."""
    pairs = [*map(split_label, sources)]
    specs = resolve_all((source for _, source in pairs), trust)
    labelled = [with_label(spec, label) for spec, (label, _) in zip(specs, pairs, strict=True)]
    refuse_shared_labels(labelled)
    return labelled


def with_label(spec: AgentSpec, label: str | None) -> AgentSpec:
    if label and len(label) > LONGEST_NAME:
        raise ValueError(f"the label {checks.shown(label)} has over {LONGEST_NAME} characters")
    return spec.labelled(label) if label else spec


def refuse_shared_labels(specs: Iterable[AgentSpec]) -> None:
    """Objects that merely have the same class were given no label, and can be numbered."""
    firsts: dict[str, AgentSpec] = {}
    for spec in specs:
        first = firsts.setdefault(spec.label, spec)
        if first.identity != spec.identity and not first.name == spec.name == spec.label:
            raise ValueError(
                f"the label {checks.shown(spec.label)} would stand for two agents, "
                f"{first.name} and {spec.name}: give each its own"
            )


def split_label(source: AgentSource) -> tuple[str | None, AgentSource]:
    """A run such as `lr=0.1` is still that run, and `lr=0.1=runs/a` has the label `lr=0.1`.

    A label in double quotes is a JSON string, and can hold anything.
    """
    if not isinstance(source, str) or "=" not in source or _exists(source):
        return None, source
    if quoted := _QUOTED.fullmatch(source):
        return json.loads(quoted[1]), quoted[2]
    splits = [(source[: at.start()], source[at.end() :]) for at in re.finditer("=", source)]
    splits = [(label, name) for label, name in splits if label and name]
    for label, name in splits:
        if is_no_path(name) or _exists(name):
            return label, name
    # It names nothing, and the error should show the part that was meant as a name.
    return splits[0] if splits and os.sep not in splits[0][0] else (None, source)


def join_label(label: str | None, name: str) -> str:
    """The reverse of `split_label`, for a command."""
    if not label:
        return name
    plain = f"{label}={name}"
    is_exact = split_label(plain) == (label, name) and not label.startswith("-")
    return plain if is_exact else f"{json.dumps(label, ensure_ascii=False)}={name}"


def labelled_word_for(spec: AgentSpec) -> str:
    return join_label(None if spec.label == spec.name else spec.label, word_for(spec))


def _exists(name: str) -> bool:
    if parts := split_search(name):
        name = parts.policy
    # Unlike Path's own, this says no to a name that is too long.
    return os.path.exists(checked_path("an agent's name", name))  # noqa: PTH110
