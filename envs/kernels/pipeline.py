"""The Numba pipelines of fast kernels, which add `indexing`, `inlining` and `loop_hints`."""

from typing import Any

from numba.core import compiler, compiler_machinery, typed_passes, untyped_passes

from runnerup.envs.kernels.indexing import CastIndices
from runnerup.envs.kernels.inlining import InlinedLibrary
from runnerup.envs.kernels.loop_hints import LowerWithLoopHints


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "runnerup_lowering"

    def run_pass(self, state: Any) -> bool:
        if state.flags.no_cpython_wrapper:
            state.library = InlinedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return bool(super().run_pass(state))


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _ShortLoopLowering(_Lowering):
    _name = "runnerup_short_loop_lowering"
    lowering_class = LowerWithLoopHints


class LongLoopCompiler(compiler.CompilerBase):
    _lowering: type = _Lowering

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(CastIndices, untyped_passes.IRProcessing)
        pipeline.passes = [
            (self._lowering if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class ShortLoopCompiler(LongLoopCompiler):
    _lowering = _ShortLoopLowering


class DisjointArraysCompiler(LongLoopCompiler):
    def define_pipelines(self) -> list[Any]:
        self.state.flags.noalias = True
        return super().define_pipelines()
