"""The versions of `selfplay`. Typed alone it is the newest, and whatever we store names that."""

import re

VERSIONS = ["selfplay-v0"]  # Oldest first.
SELFPLAY_NAMES = ["selfplay", *VERSIONS]
_UNVERSIONED = re.compile(r"(search(?:-\d+)?@)?(builtin@)?selfplay", re.IGNORECASE)


def as_typed_now(name: str) -> str:
    return _with_version(name, VERSIONS[-1])


def as_stored_before(name: str) -> str:
    """A file that names no version is from when there was only one."""
    return _with_version(name, VERSIONS[0])


def _with_version(name: str, version: str) -> str:
    found = _UNVERSIONED.fullmatch(name)
    return "".join(found.groups("")) + version if found else name
