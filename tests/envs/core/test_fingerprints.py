"""Whatever changes a kernel's compiled code must change its fingerprint."""

import types

import pytest

from runnerup.envs.kernels.fingerprints import fingerprint

SOURCE = """
import enum, math
import numpy as np
from runnerup.kit import kernel

ANTE, PAYS, ORDER = 1, np.array([1, 2]), (0, 1)

class Move(enum.IntEnum):
    BET = 1

@kernel
def stake(number, more=3):
    return ANTE + PAYS[ORDER[number]] + Move.BET + more + math.floor(2.5) + other.LIMIT

@kernel
def play(number):
    return 0 if number < 0 else stake(number)
"""


def module_of(source, limit=7):
    other = types.ModuleType("other")
    other.LIMIT = limit
    exec(source, names := {"other": other, "__name__": "mine"})
    return names


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 1, np", "= 2, np"),
        ("= 1, np", "= 1.0, np"),
        ("[1, 2]", "[1, 3]"),
        ("[1, 2])", "[1, 2], np.uint64)"),
        ("(0, 1)", "(1, 0)"),
        ("BET = 1", "BET = 2"),
        ("more=3", "more=4"),
        ("ANTE +", "ANTE -"),
        ("floor", "ceil"),
        ("2.5", "3.5"),
        ("import kernel", "import fast_kernel as kernel"),
    ],
)
def test_an_edit_to_anything_that_a_callee_uses(old, new):
    edited = fingerprint(module_of(SOURCE.replace(old, new))["play"])
    assert edited not in (None, fingerprint(module_of(SOURCE)["play"]))


def test_a_constant_of_another_module_counts_and_a_comment_does_not():
    usual = fingerprint(module_of(SOURCE)["play"])
    assert fingerprint(module_of(SOURCE, limit=8)["play"]) not in (None, usual)
    assert fingerprint(module_of(f"# A comment.\n{SOURCE}")["play"]) == usual


def test_what_cannot_be_looked_into_has_none():
    assert fingerprint(module_of(SOURCE, limit=object())["play"]) is None
    assert fingerprint(module_of(SOURCE.replace("@kernel\ndef stake", "def stake"))["play"]) is None


@pytest.mark.parametrize(
    "edit",
    [("else stake(", "else play("), ("@kernel\ndef stake", "import numba\n@numba.njit\ndef stake")],
)
def test_nor_has_a_kernel_whose_callee_is_not_inlined(edit):
    assert fingerprint(module_of(SOURCE.replace(*edit))["play"]) is None


def test_nor_has_a_kernel_whose_callee_python_has_compiled_with_unknown_constants():
    names = module_of(SOURCE.replace("ANTE + PAYS", "ANTE  # "))
    assert names["stake"](0) == 1
    names["ANTE"] = 2
    assert fingerprint(names["play"]) is None


def test_a_constant_that_changes_after_compiling_is_never_cached_as_the_new_one():
    names = module_of(SOURCE)
    assert fingerprint(names["stake"])
    names["ANTE"] = 2
    assert fingerprint(names["play"]) is None
