from collections import Counter

import numpy as np
import pytest

from runnerup.envs.kernels.masks import draw_legal, packed, padded_masks
from runnerup.envs.kernels.streams import Purpose, derive_seeds
from tests.support import assert_frequencies


def test_training_evaluation_and_imagined_seeds_lie_in_separate_ranges():
    purposes = [Purpose.ROW, Purpose.NEXT_GAME, Purpose.EVALUATION, Purpose.RESAMPLE]
    ranges = [set((derive_seeds(0, purpose, 1000) >> 62).tolist()) for purpose in purposes]
    assert ranges == [{0}, {0}, {1}, {2}]


def test_seeds_can_be_derived_in_parts():
    whole = derive_seeds(2**64 - 1, Purpose.ROW, 10)
    assert np.array_equal(whole[6:], derive_seeds(2**64 - 1, Purpose.ROW, 4, first=6))


@pytest.mark.parametrize(
    ("width", "legal"),
    [(1, [0]), (8, range(8)), (37, [7, 8, 36]), (1300, [0, 511, 1299]), (300, range(300))],
)
def test_legal_actions_are_drawn_evenly(width, legal):
    masks = padded_masks((20_000,), width)
    masks[:, legal] = True
    counts = Counter(draw_legal(packed(masks), seed=0, number=0).tolist())
    assert_frequencies(counts, dict.fromkeys(legal, 1 / len(legal)))
