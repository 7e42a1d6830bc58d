"""A Numba pass that turns fast kernels into LLVM's code, and spares LLVM two kinds of work.

LLVM takes a loop of unknown length to be long, and unrolls and vectorizes it, which slows a loop
over a few seats or cards. And Numba optimizes and assembles every function, even one that only
runs inlined into others, which takes a third of the time to compile a game.
"""

from typing import Any

from llvmlite import binding, ir
from numba.core import analysis, codegen, compiler_machinery, lowering, typed_passes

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


class _WithLoopHints(lowering.Lower):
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


class _InlinedLibrary(codegen.JITCodeLibrary):
    """Hands its functions to its callers as they are, and makes no machine code of them."""

    def _optimize_final_module(self) -> None:
        module = self._final_module
        # Kernels that call each other are linked by address, so they do need their own.
        if any(
            each.name.startswith(codegen.RuntimeLinker.PREFIX) for each in module.global_variables
        ):
            super()._optimize_final_module()
            return
        self._shared_module = module.clone()
        for own, shared in zip(module.functions, self._shared_module.functions, strict=True):
            if not own.is_declaration:
                own.linkage = binding.Linkage.available_externally
                if shared.linkage == binding.Linkage.external:
                    shared.linkage = binding.Linkage.linkonce_odr


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class LowerLongLoops(typed_passes.NativeLowering):
    _name = "runnerup_lower_long_loops"

    def run_pass(self, state: Any) -> bool:
        if state.flags.no_cpython_wrapper:
            state.library = _InlinedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return bool(super().run_pass(state))


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class LowerShortLoops(LowerLongLoops):
    _name = "runnerup_lower_short_loops"
    lowering_class = _WithLoopHints
