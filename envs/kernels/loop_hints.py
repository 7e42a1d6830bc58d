"""Hints that keep LLVM from unrolling and vectorizing a loop.

LLVM takes a loop of unknown length to be long. What it then does slows a loop over a few seats or
cards, and takes time to compile. It also unrolls a nest of constant loops in full, until a step no
longer fits the processor's instruction cache. So only innermost loops may be unrolled.
"""

import weakref
from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba.core import analysis, lowering, types

_ONE = ir.IntType(32)(1)
_SHORT_LOOP = (
    ["llvm.loop.unroll.runtime.disable"],
    ["llvm.loop.vectorize.width", _ONE],
    ["llvm.loop.interleave.count", _ONE],
)
_OUTER_LOOP = *_SHORT_LOOP, ["llvm.loop.unroll.disable"]

# The kernels that loop, themselves or through another. Numba lowers a kernel before its callers.
_looping_kernels: weakref.WeakSet[Any] = weakref.WeakSet()


def short_loop_hints(module: Any, is_outer: bool = False) -> Any:
    """The `llvm.loop` metadata for the branches that go back to the start of one loop."""
    hints = ir.MDValue(module, [], name=str(len(module.metadata)))
    wanted = _OUTER_LOOP if is_outer else _SHORT_LOOP
    hints.operands = hints, *map(module.add_metadata, wanted)  # It must name itself first.
    return hints


class LowerWithLoopHints(lowering.Lower):
    def init(self) -> None:
        super().init()
        self._branches: dict[Any, Any] = {}

    def post_block(self, block: Any) -> None:
        super().post_block(block)
        self._branches[block] = self.builder.block.terminator

    def post_lower(self) -> None:
        super().post_lower()
        loops = analysis.compute_cfg_from_blocks(self.blocks).loops()
        if loops or self._calls_a_loop(self.blocks):
            _looping_kernels.add(self.func_ir.func_id.func)
        for loop in loops.values():
            has_inner_loop = any(header in loop.body for header in loops if header != loop.header)
            hints = short_loop_hints(self.module, has_inner_loop or self._calls_a_loop(loop.body))
            for block in map(self.blocks.get, loop.body):
                if loop.header in block.terminator.get_targets():
                    self._branches[block].set_metadata("llvm.loop", hints)

    def _calls_a_loop(self, labels: Iterable[int]) -> bool:
        calls = (call for label in labels for call in self.blocks[label].find_exprs("call"))
        return any(
            isinstance(callee, types.Dispatcher) and callee.dispatcher.py_func in _looping_kernels
            for callee in (self.typeof(call.func.name) for call in calls)
        )
