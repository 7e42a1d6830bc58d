"""The Numba pipeline of fast kernels, with the passes of `indexing` and `lowering`."""

from typing import Any

from numba.core import compiler, typed_passes, untyped_passes

from runnerup.envs.kernels.indexing import CastIndices
from runnerup.envs.kernels.lowering import LowerLongLoops, LowerShortLoops


class LongLoopCompiler(compiler.CompilerBase):
    _lowering: type = LowerLongLoops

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
    _lowering = LowerShortLoops
