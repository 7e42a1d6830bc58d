"""A Numba pass after which indices never count from the end.

Numba guards every signed index against being negative, which is half of all the time that
kernels like ours take. It doesn't guard unsigned ones, so this pass casts each index.
A kernel must therefore never write `cards[-1]`; NUMBA_BOUNDSCHECK=1 catches one that does.
"""

from typing import Any

from numba.core import compiler_machinery, ir, types
from numba.extending import intrinsic


@intrinsic
def _unsigned(_typing_context: Any, index: Any) -> Any:
    """An integer, or a tuple of them, as unsigned. Any other index stays as it is."""
    result = index
    if isinstance(index, types.Integer):
        result = types.uintp
    elif isinstance(index, types.BaseTuple) and all(isinstance(i, types.Integer) for i in index):
        result = types.UniTuple(types.uintp, len(index))

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], index, result)

    return result(index), generate


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class CastIndices(compiler_machinery.FunctionPass):
    _name = "runnerup_cast_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            block.body = [new for old in block.body for new in _with_cast(old, block.scope)]
        return True


def _with_cast(statement: Any, scope: Any) -> list[Any]:
    """The statement, after a cast of its index if it reads or writes an item."""
    access = statement.value if isinstance(statement, ir.Assign) else statement
    if not isinstance(access, ir.SetItem) and getattr(access, "op", None) != "getitem":
        return [statement]
    place = statement.loc
    function, index = scope.redefine("$unsigned", place), scope.redefine("$index", place)
    cast = ir.Expr.call(function, [access.index], (), place)
    access.index = index
    return [
        ir.Assign(ir.Global("_unsigned", _unsigned, place), function, place),
        ir.Assign(cast, index, place),
        statement,
    ]
