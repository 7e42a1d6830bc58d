import pytest

from runnerup.train import compute_gae


def test_two_trajectories_worked_by_hand():
    """With gamma 0.9 and lambda 0.5, each advantage is its own error and 0.45 of the next one.

    The first trajectory's errors are 0 + 0.9 * 0.4 - 0.5 = -0.14, 1 + 0.9 * 0.2 - 0.4 = 0.78 and
    2 - 0.2 = 1.8. The second's are -1 + 0.9 * 3 - 1 = 0.7 and 0 - 3 = -3.
    """
    rewards, values, starts = [0, 1, 2, -1, 0], [0.5, 0.4, 0.2, 1, 3], [1, 0, 0, 1, 0]
    advantages = compute_gae(rewards, values, starts, gamma=0.9, gae_lambda=0.5)
    assert advantages == pytest.approx([0.5755, 1.59, 1.8, -0.65, -3])


def test_arrays_of_other_shapes_are_refused():
    with pytest.raises(ValueError, match=r"one length, not of shapes \(2,\), \(2, 1\) and \(2,\)"):
        compute_gae([0, 1], [[0], [1]], [True, False])
