"""The versions of `selfplay`. Typed alone it is the newest, and whatever we store names that."""

import re

from runnerup.base.importing import SEARCH_PREFIX

VERSIONS = ["selfplay-v0", "selfplay-v1"]  # Oldest first.
SELFPLAY_NAMES = ["selfplay", *VERSIONS]
_UNVERSIONED = re.compile(rf"({SEARCH_PREFIX.pattern})?(builtin@)?selfplay", re.IGNORECASE)


def as_typed_now(name: str) -> str:
    return _with_version(name, VERSIONS[-1])


def as_stored_before(name: str) -> str:
    """A file that names no version is from when there was only one."""
    return _with_version(name, VERSIONS[0])


def _with_version(name: str, version: str) -> str:
    return name[: -len("selfplay")] + version if _UNVERSIONED.fullmatch(name) else name
