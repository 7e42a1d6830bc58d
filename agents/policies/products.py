"""A matrix product that gives a row the same result in any batch, and on any processor.

BLAS rounds a row according to its place among the others, which would decide a greedy agent's
choice between equal moves. Here each sum has one order, and is kept in float64.
"""

import numpy as np

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.compiling import disjoint_entry_point


def affine(inputs: Floats, weights: Floats, floor: float) -> Floats:
    """`inputs @ weights[:-1] + weights[-1]` for inputs [N, K], but no less than `floor`."""
    if inputs.shape[1:] != (len(weights) - 1,):  # The kernel checks no bounds.
        raise ValueError(f"a layer of {len(weights) - 1} inputs can't take shape {inputs.shape}")
    outputs = np.empty((len(inputs), weights.shape[1]))
    inputs = np.require(inputs, np.float64, ["C", "W"])
    _sum_products(inputs, weights, floor, np.empty(len(weights), np.int64), outputs)
    return outputs


@disjoint_entry_point
def _sum_products(
    inputs: Floats, weights: Floats, floor: float, nonzero: Ints, outputs: Floats
) -> None:
    """Most inputs are 0, and are skipped. Taking four at a time saves most writes."""
    for row in range(len(inputs)):
        given, out, count = inputs[row], outputs[row], 0
        for unit in range(len(out)):
            out[unit] = weights[len(given), unit]
        for index in range(len(given)):
            nonzero[count] = index
            count += given[index] != 0
        for at in range(0, count - 3, 4):
            a, b, c, d = nonzero[at], nonzero[at + 1], nonzero[at + 2], nonzero[at + 3]
            for unit in range(len(out)):
                first = given[a] * weights[a, unit] + given[b] * weights[b, unit]
                out[unit] += first + (given[c] * weights[c, unit] + given[d] * weights[d, unit])
        for at in range(count - count % 4, count):
            a = nonzero[at]
            for unit in range(len(out)):
                out[unit] += given[a] * weights[a, unit]
        for unit in range(len(out)):
            out[unit] = floor if out[unit] < floor else out[unit]  # A NaN stays.
