"""Ways to damage what we read, and what counts as a proper refusal."""

import copy
import io
import json
import zipfile

import numpy as np
from hypothesis import event, settings
from hypothesis import strategies as st

LONGEST_MESSAGE = 1000
# Python's own words, which tell a user nothing about the input.
UNCLEAR = ["unhashable", "not subscriptable", "not iterable", "unsupported operand", "to unpack"]

_ODD_NUMBERS = [-1, 0, 1, 127, 128, 255, 2**15, 2**31, 2**63, 2**64, 10**400, 0.5, 1e6, 1e308]
_ODD_TEXTS = ["", " ", "é", "\0", "\ud800", "\n\x1b[2J", "~nobody", "../x", "$x^$", "x" * 5000]
SCALARS = st.one_of(
    st.sampled_from([None, True, False, float("nan"), float("inf"), *_ODD_NUMBERS, *_ODD_TEXTS]),
    st.integers(-20, 120),
    st.text("#./AFSOa1 +-_", max_size=12),
)
JUNK = SCALARS | st.lists(SCALARS, max_size=3) | st.sampled_from([{}, {"a": 1}, [[]], [[0], []]])
_DTYPES = ["?", "i1", "u8", "f2", "f4", ">f4", "f8", "g", "c8", "U3", "S3", "M8[s]", "O"]


def examples(share):
    """That share of the profile's examples, so that `make fuzz` scales every test."""
    return settings(max_examples=max(round(share * settings.default.max_examples), 2))


def accepted(take_input):
    """What it returns, or None if it refuses clearly. Using the result may not fail."""
    try:
        result = take_input()
    except (ValueError, OSError) as error:
        message = str(error)
        if not 10 < len(message) < LONGEST_MESSAGE or any(words in message for words in UNCLEAR):
            raise AssertionError(f"an unclear refusal: {message[:2000]}") from error
        event("refused")
        return None
    event("accepted")
    return result


@st.composite
def damaged(draw, content, gently=False):
    """JSON with a few parts changed. Gentle changes keep to its types, so more are accepted."""
    root = [copy.deepcopy(content)]
    for _ in range(draw(st.integers(1, 4 if gently else 2))):
        holder, key = root, 0
        while isinstance(holder[key], dict | list) and holder[key] and draw(st.integers(0, 5)) < 5:
            holder = holder[key]
            key = draw(
                st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
            )
        changes = _like(holder[key]) if gently else _like(holder[key]) | JUNK
        holder[key] = copy.deepcopy(draw(changes))
    return root[0]


def _like(value):
    if isinstance(value, bool):
        return st.just(not value)
    if isinstance(value, int | float):
        return (st.integers(-9, 9) | st.integers(-200, 200)).map(lambda step: value + step)
    if isinstance(value, str) and value:
        edits = st.tuples(st.integers(0, len(value) - 1), st.sampled_from("#.AFSO012+-"))
        return st.just(value.upper()) | edits.map(
            lambda edit: value[: edit[0]] + edit[1] + value[edit[0] + 1 :]
        )
    if isinstance(value, list) and value:
        longer = st.integers(1, 20).map(lambda count: value + [min(value, key=repr)] * count)
        return st.sampled_from([[], value[1:], value[::-1], value[-1:] + value[:-1]]) | longer
    if isinstance(value, dict) and value:
        return st.sampled_from(list(value)).flatmap(lambda key: _without(value, key))
    return st.just(value)


def _without(mapping, key):
    rest = {other: value for other, value in mapping.items() if other != key}
    return st.sampled_from([rest, rest | {f"{key}s": mapping[key]}])


@st.composite
def scrambled(draw, content):
    """Bytes that are cut off, or overwritten near either end, where formats keep their headers."""
    if draw(st.integers(0, 4)) == 4:
        return content[: draw(st.integers(0, len(content)))]
    changed, reach = bytearray(content), min(len(content), 400)
    for _ in range(draw(st.integers(1, 3))):
        changed[draw(st.integers(-reach, reach - 1))] = draw(st.integers(0, 255))
    return bytes(changed)


def damaged_json_file(content):
    as_file = damaged(content).map(lambda changed: json.dumps(changed).encode())
    return st.one_of(as_file, as_file, scrambled(json.dumps(content).encode()))


@st.composite
def like_array(draw, array):
    """Another shape or type, or one odd entry."""
    array = np.array(array)
    match draw(st.integers(0, 2)):
        case 0:
            flat = array.ravel()
            shapes = [array.T, flat, flat[:1].reshape(()), flat[:0], array[None], flat[1:]]
            return shapes[draw(st.integers(0, len(shapes) - 1))]
        case 1:
            with np.errstate(all="ignore"):
                return array.astype(draw(st.sampled_from(_DTYPES)))
    if array.dtype.kind == "f":
        odd = [np.nan, np.inf, -1, 3e38, -3e38]
    else:
        array = array.astype(np.int64)
        odd = [-1, 0, 1, 7, 36, 40, 255, 1296, 1297, 1303, 2**31, 2**63 - 1, -(2**63)]
    array.flat[draw(st.integers(0, array.size - 1))] = draw(st.sampled_from(odd))
    return array


@st.composite
def damaged_archive(draw, content):
    """Most keep a sound zip file around the damage, or its checksums would catch them all."""
    with np.load(io.BytesIO(content)) as file:
        arrays = dict(file)
    name = draw(st.sampled_from(sorted(arrays.keys() - {"header"})))
    match draw(st.sampled_from(["header", "header", "array", "array", "name", "member", "file"])):
        case "header":
            arrays["header"] = json.dumps(draw(damaged(json.loads(str(arrays["header"])))))
        case "array":
            arrays[name] = draw(like_array(arrays[name]))
        case "name":
            arrays[draw(st.sampled_from([f"{name}0", "x", "a/b/c", "header"]))] = arrays.pop(name)
        case "member":
            members = {key: as_npy(array) for key, array in arrays.items()}
            name = draw(st.sampled_from([name, "header"]))
            return zipped(members | {name: draw(scrambled(members[name]))})
        case "file":
            return draw(scrambled(content))
    return zipped({key: as_npy(array) for key, array in arrays.items()})


def as_npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def zipped(members, compression=zipfile.ZIP_STORED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member, compression)
    return content.getvalue()
