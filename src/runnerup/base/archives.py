"""Files of plain arrays with a JSON header, in NumPy's `.npz` format. Nothing is pickled."""

import io
import json
import math
import tokenize
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.reading import checked_format, parse_json, read_bytes
from runnerup.base.writing import write_atomically

MAX_MEGABYTES = 1024
MOST_ARRAYS = 10_000


def write_archive(
    path: Path, header: Json, arrays: Mapping[str, Any], *, compress: bool = False
) -> None:
    content, save = io.BytesIO(), np.savez_compressed if compress else np.savez
    save(content, header=np.array(json.dumps(header)), **arrays)
    write_atomically(path, content.getvalue())


def read_archive(path: Path, format_version: int) -> tuple[Json, dict[str, Any]]:
    return parse_archive(read_bytes(path, MAX_MEGABYTES), format_version)


def parse_archive(content: bytes, format_version: int) -> tuple[Json, dict[str, Any]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        checks.integer("the number of arrays", len(members), 0, MOST_ARRAYS)
        if sum(member.file_size for member in members) > MAX_MEGABYTES * 2**20:
            raise ValueError(f"it unpacks to more than the file size limit of {MAX_MEGABYTES} MB")
        if "header.npy" not in archive.namelist():
            raise ValueError("it has no header")
        arrays = {each.filename.removesuffix(".npy"): _array_in(archive, each) for each in members}
    return checked_format(parse_json(_text_of(arrays.pop("header"))), format_version), arrays


def _array_in(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    """Neither the zip file's sizes nor the array's own are taken on trust."""
    name = checks.shown(member.filename)
    # The other methods unpack all that they are given, whatever size is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is compressed in a way that NumPy doesn't write")
    with archive.open(member) as file:
        content = file.read(member.file_size)
    stream = io.BytesIO(content)
    try:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
    except (ValueError, SyntaxError, IndexError, tokenize.TokenError) as error:
        raise ValueError(f"{name} is not a NumPy array: {error}") from None
    if dtype.kind not in "biufU" or not dtype.itemsize:
        raise ValueError(f"{name} holds {dtype}, not numbers or text; a pickle is never loaded")
    if math.prod(shape) * dtype.itemsize != len(content) - stream.tell():
        raise ValueError(f"{name} has shape {checks.shown(shape)}, but not that much data")
    return npy.read_array(io.BytesIO(content), allow_pickle=False)


def _text_of(header: NDArray[Any]) -> str:
    if header.dtype.kind != "U" or header.ndim:
        raise ValueError("its header is not text")
    # Decoded by Python, since NumPy takes any number for a character.
    return header.astype(header.dtype.newbyteorder("<")).tobytes().decode("utf-32-le").rstrip("\0")
