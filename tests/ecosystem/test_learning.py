"""Each trainer's example, run as a user would, learns to beat random players."""

import re
import sys

import pytest

from tests.ecosystem.running import output_of, output_with_loopback_only
from tests.support import TESTS

pytestmark = pytest.mark.ecosystem
EXAMPLES, CHANCE = TESTS.parent / "examples", 0.25


def assert_learnt(printed):
    intervals = re.findall(r"Win share \w+: \S+ \((\S+) to (\S+)\)", printed)
    (_, most_before), (least_after, _) = intervals
    assert float(least_after) > max(float(most_before), CHANCE)
    assert float(re.search(r"weights moved by (.*)", printed)[1]) > 0


@pytest.mark.parametrize("example", ["native_ppo.py", "torchrl_ppo.py", "tianshou_dqn.py"])
def test_an_example_learns(example):
    assert_learnt(output_of([sys.executable, EXAMPLES / example]))


def test_the_rllib_example_learns(tmp_path):
    assert_learnt(output_with_loopback_only(EXAMPLES / "rllib_ppo.py", tmp_path))
