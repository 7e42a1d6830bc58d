"""Hints that keep LLVM from unrolling and vectorizing a loop.

LLVM takes a loop of unknown length to be long. What it then does slows a loop over a few seats or
cards, and takes time to compile.
"""

from typing import Any

from llvmlite import ir
from numba.core import analysis, lowering

_ONE = ir.IntType(32)(1)
_SHORT_LOOP = (
    ["llvm.loop.unroll.runtime.disable"],
    ["llvm.loop.vectorize.width", _ONE],
    ["llvm.loop.interleave.count", _ONE],
)


def short_loop_hints(module: Any) -> Any:
    """The `llvm.loop` metadata for the branches that go back to the start of one loop."""
    hints = ir.MDValue(module, [], name=str(len(module.metadata)))
    hints.operands = hints, *map(module.add_metadata, _SHORT_LOOP)  # It must name itself first.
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
        for loop in analysis.compute_cfg_from_blocks(self.blocks).loops().values():
            hints = short_loop_hints(self.module)
            for block in map(self.blocks.get, loop.body):
                if loop.header in block.terminator.get_targets():
                    self._branches[block].set_metadata("llvm.loop", hints)
