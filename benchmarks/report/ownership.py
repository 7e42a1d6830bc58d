"""A report replaces only files that an earlier report of the same results wrote.

So it keeps a manifest beside them, with a digest of those results and of each file.
"""

import contextlib
import dataclasses
import hashlib
import html
import json
import os
from collections.abc import Mapping
from pathlib import Path

import pydantic

from runnerup.base.reading import read_json, reading
from runnerup.base.validation import in_one_line
from runnerup.base.writing import write_atomically, write_json
from runnerup.benchmarks.schema.outcome import AnyResults
from runnerup.benchmarks.schema.results_file import as_json, load_results

PAGE = "report.html"
MANIFEST = ".report.json"


class _Manifest(pydantic.BaseModel):
    format_version: int = 1
    results: str
    files: dict[str, list[str]]  # Earlier digests stay, since a kill may leave an earlier file.


def write_own_files(results: AnyResults, folder: Path, files: Mapping[str, bytes]) -> None:
    """If any of `files` would replace somebody else's, none is written."""
    earlier, digest = _manifest_in(folder), _digest_of(results)
    is_again = (earlier and earlier.results == digest) or _lies_beside_its_page(results, folder)
    known = dict(earlier.files) if earlier and is_again else {}
    for name, content in files.items():
        path, own = folder / name, {_digest(content), *known.get(name, [])}
        if os.path.lexists(path):
            found = _digest(path.read_bytes()) if path.is_file() else None
            # A report from before there were manifests is taken to be as it was written.
            if found is None or not (found in own or (is_again and not earlier)):
                raise ValueError(
                    f"{path} is not what a report of these results wrote, and would be lost: "
                    "move it, or give the report another folder (--out)"
                )
            own.add(found)
        known[name] = sorted(own)

    folder.mkdir(parents=True, exist_ok=True)
    if (manifest := _Manifest(results=digest, files=known)) != earlier:
        write_json(folder / MANIFEST, manifest.model_dump())
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_atomically(folder / name, content)


def _manifest_in(folder: Path) -> _Manifest | None:
    path, what = folder / MANIFEST, "a report's manifest"
    if not os.path.lexists(path):
        return None
    content = read_json(path, what, megabytes=16)
    with reading(path, what), in_one_line(_Manifest, "manifest"):
        return _Manifest.model_validate(content)


def _lies_beside_its_page(results: AnyResults, folder: Path) -> bool:
    """Whether the folder holds these results, and a page that was made from their command."""
    with contextlib.suppress(OSError, ValueError):
        command = f"<pre>{results.command}</pre>"
        page = html.unescape((folder / PAGE).read_text("utf-8"))
        return command in page and load_results(folder) == results
    return False


def _digest_of(results: AnyResults) -> str:
    """Less what may change when a run that was killed at its very end goes on."""
    lasting = dataclasses.replace(results, versions={}, cautions=[])
    return _digest(json.dumps(as_json(lasting)).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
