"""Files of plain arrays with a JSON header, in NumPy's `.npz` format. Nothing is pickled."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from runnerup.envs.core.arrays import Json
from runnerup.envs.core.files import checked_format, parse_json, write_atomically

MAX_MEGABYTES = 1024


def write_archive(
    path: Path, header: Json, arrays: Mapping[str, Any], *, compress: bool = False
) -> None:
    content, save = io.BytesIO(), np.savez_compressed if compress else np.savez
    save(content, header=np.array(json.dumps(header)), **arrays)
    write_atomically(path, content.getvalue())


def read_archive(path: Path, format_version: int) -> tuple[Json, dict[str, Any]]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_MEGABYTES * 2**20:
            raise ValueError(f"it unpacks to more than the limit of {MAX_MEGABYTES} MB")
        arrays = {
            name.removesuffix(".npy"): np.lib.format.read_array(
                io.BytesIO(archive.read(name)), allow_pickle=False
            )
            for name in archive.namelist()
        }
    if "header" not in arrays:
        raise ValueError("it has no header")
    return checked_format(parse_json(str(arrays.pop("header"))), format_version), arrays
