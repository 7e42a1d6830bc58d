"""The LLVM instructions of the functions in `vectors`. They assume a little-endian processor."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from runnerup.envs.kernels.loop_hints import short_loop_hints

_Function = TypeVar("_Function", bound=Callable[..., Any])
_BYTE, _INT32, _INT64, _FLOAT = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType()
_REGISTER_BYTES, _CACHE_LINE_BYTES = 32, 64
# A batch's arrays outgrow the nearest caches, and are gone through in order. So each wide access
# asks for the memory this many bytes on, which then arrives while the kernel computes.
_AHEAD = 4096
_HEAD_OF_A_RECORD = 1024  # What lies past it is mostly a history, of which a step reads little.

_COLUMNS = 8
_RESULTS = {
    None: types.none,
    int: types.int64,
    tuple[int, ...]: types.UniTuple(types.int64, _COLUMNS),
}


class _Array(NamedTuple):
    data: Any
    nitems: Any
    itemsize: Any
    length: Any  # Known at compile time, for a record's field.


class Instructions:
    """Emits one call. Its methods take LLVM values."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder = context, builder

    def unpacked(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return [*map(self.unpacked, kind, cgutils.unpack_tuple(self._builder, value))]
        if isinstance(kind, types.Array):
            array = self._context.make_array(kind)(self._context, self._builder, value)
            length = kind.shape[0] if isinstance(kind, types.NestedArray) else None
            return _Array(array.data, array.nitems, array.itemsize, length)
        if isinstance(kind, types.Record):
            return value
        return self._context.cast(self._builder, value, kind, types.int64)

    def clear_bytes(self, array: Any) -> None:
        start = self._builder.bitcast(array.data, _BYTE.as_pointer())

        def clear(offset: Any, width: int) -> None:
            self._store(ir.VectorType(_BYTE, width)(None), start, offset, _AHEAD // 2)

        self._in_vectors(self._builder.mul(array.nitems, array.itemsize), _CACHE_LINE_BYTES, clear)

    def prefetch_next(self, record: Any) -> None:
        size = self._size_at(record)
        for offset in range(size, size + min(size, _HEAD_OF_A_RECORD), _CACHE_LINE_BYTES):
            self._prefetch(record, _INT64(offset))

    def write_scaled(
        self, out: Any, at: Any, values: Any, first: Any, count: Any, scale: Any
    ) -> None:
        terms = values if isinstance(values, list) else [values]
        sources = [self._run(term, first, count) for term in terms]
        target = self._run(out, at, count)

        def write(offset: Any, width: int) -> None:
            loaded = [self._load(source, offset, width) for source in sources]
            total = functools.reduce(self._builder.add, loaded)
            self._store(self._scaled(total, scale), target, offset)

        self._in_vectors(count, _REGISTER_BYTES // self._size_at(target), write)

    def write_rotated(self, out: Any, at: Any, field: Any, first: Any, scale: Any) -> None:
        builder, count = self._builder, _INT64(field.length)
        values, entry = self._load(field.data, _INT64(0), field.length), field.data.type.pointee
        whole = ir.IntType(field.length * entry.width)
        bits, by = builder.bitcast(values, whole), builder.mul(first, _INT64(entry.width))
        by = builder.trunc(by, whole) if whole.width < _INT64.width else builder.zext(by, whole)
        kind = ir.FunctionType(whole, [whole] * 3)
        rotate = builder.module.declare_intrinsic("llvm.fshr", [whole], kind)
        rotated = builder.bitcast(builder.call(rotate, [bits, bits, by]), values.type)
        self._store(self._scaled(rotated, scale), self._run(out, at, count), _INT64(0))

    def write_bits(self, out: Any, at: Any, bits: Any, count: Any) -> None:
        builder, target = self._builder, self._run(out, at, count)

        def write(offset: Any, width: int) -> None:
            part = builder.trunc(builder.lshr(bits, offset), ir.IntType(width))
            is_set = builder.bitcast(part, ir.VectorType(cgutils.bool_t, width))
            vector = ir.VectorType(target.type.pointee, width)
            self._store(builder.select(is_set, vector([1] * width), vector(None)), target, offset)

        self._in_vectors(count, _REGISTER_BYTES // self._size_at(target), write)

    def bits_where(self, values: Any, first: Any, count: Any, wanted: Any) -> Any:
        builder, source = self._builder, self._run(values, first, count)
        bits = cgutils.alloca_once_value(builder, _INT64(0))

        def read(offset: Any, width: int) -> None:
            each = self._repeated(builder.trunc(wanted, source.type.pointee), width)
            matches = builder.icmp_signed("==", self._load(source, offset, width), each)
            part = builder.zext(builder.bitcast(matches, ir.IntType(width)), _INT64)
            builder.store(builder.or_(builder.load(bits), builder.shl(part, offset)), bits)

        self._in_vectors(count, _INT64.width, read)
        return builder.load(bits)

    def unions_of_shifts(self, low: Any, high: Any, shifts: Any, count: Any) -> Any:
        builder, words = self._builder, ir.VectorType(_INT64, _COLUMNS)
        entries = builder.mul(count, _INT64(_COLUMNS))
        source = self._run(shifts, _INT64(0), entries)
        kind, name = ir.FunctionType(words, [words] * 3), f"llvm.fshr.v{_COLUMNS}i64"
        shift = cgutils.get_or_insert_function(builder.module, kind, name)
        both = [self._repeated(word, _COLUMNS) for word in (high, low)]
        unions = cgutils.alloca_once_value(builder, words(None))
        with self._loop(entries, _COLUMNS) as offset:
            row = self._load(source, offset, _COLUMNS)
            shifted = builder.call(shift, [*both, builder.zext(row, words)])
            builder.store(builder.or_(builder.load(unions), shifted), unions)
        return builder.load(builder.bitcast(unions, ir.ArrayType(_INT64, _COLUMNS).as_pointer()))

    def count_bits(self, bits: Any) -> Any:
        return self._builder.ctpop(bits)

    def lowest_bit(self, bits: Any) -> Any:
        return self._builder.cttz(bits, cgutils.false_bit)

    def _in_vectors(self, count: Any, width: int, emit: Callable[[Any, int], None]) -> None:
        """Cover `count` entries with the widest vectors that fit. The last may overlap another."""
        builder = self._builder
        covered, widest = builder.append_basic_block(), width
        while width:
            with builder.if_then(builder.icmp_signed(">=", count, _INT64(width))):
                last = builder.sub(count, _INT64(width))
                if width == widest:
                    with self._loop(last, width) as offset:
                        emit(offset, width)
                else:
                    emit(_INT64(0), width)
                emit(last, width)
                builder.branch(covered)
            width //= 2
        builder.branch(covered)
        builder.position_at_end(covered)

    @contextlib.contextmanager
    def _loop(self, stop: Any, step: int) -> Iterator[Any]:
        with cgutils.for_range_slice(self._builder, _INT64(0), stop, _INT64(step)) as (offset, _):
            yield offset
            last_block = self._builder.block
        last_block.terminator.set_metadata("llvm.loop", short_loop_hints(self._builder.module))

    def _run(self, array: Any, first: Any, count: Any) -> Any:
        """A pointer to `count` of the array's entries."""
        builder = self._builder
        if self._context.enable_boundscheck:
            with builder.if_then(builder.icmp_signed(">", count, _INT64(0))):
                for index in (first, builder.add(first, builder.sub(count, _INT64(1)))):
                    cgutils.do_boundscheck(self._context, builder, index, array.nitems)
        return builder.gep(array.data, [first])

    def _lanes(self, run: Any, offset: Any, width: int) -> Any:
        vector = ir.VectorType(run.type.pointee, width)
        return self._builder.bitcast(self._builder.gep(run, [offset]), vector.as_pointer())

    def _load(self, run: Any, offset: Any, width: int) -> Any:
        return self._builder.load(self._lanes(run, offset, width), align=1)

    def _store(self, vector: Any, run: Any, offset: Any, ahead: int = _AHEAD) -> None:
        lanes = self._lanes(run, offset, vector.type.count)
        self._builder.store(vector, lanes, align=1)
        self._prefetch_if_wide(lanes, ahead)

    def _prefetch_if_wide(self, lanes: Any, ahead: int) -> None:
        if self._size_at(lanes) >= _REGISTER_BYTES:
            self._prefetch(lanes, _INT64(ahead))

    def _prefetch(self, pointer: Any, ahead: Any) -> None:
        """It is only a hint, so the address may lie outside the array."""
        builder = self._builder
        address = builder.gep(builder.bitcast(pointer, _BYTE.as_pointer()), [ahead])
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        to_read, into_nearest_cache, as_data = map(_INT32, (0, 3, 1))
        builder.call(fetch, [address, to_read, into_nearest_cache, as_data])

    def _scaled(self, integers: Any, scale: Any) -> Any:
        builder, width = self._builder, integers.type.count
        factor = self._repeated(builder.fdiv(_FLOAT(1), builder.sitofp(scale, _FLOAT)), width)
        return builder.fmul(builder.sitofp(integers, factor.type), factor)

    def _repeated(self, value: Any, width: int) -> Any:
        one = self._builder.insert_element(ir.VectorType(value.type, width)(None), value, _INT32(0))
        return self._builder.shuffle_vector(one, one, ir.VectorType(_INT32, width)(None))

    def _size_at(self, pointer: Any) -> int:
        return int(self._context.get_abi_sizeof(pointer.type.pointee))


def compiles_to(emit: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """A kernel that calls the decorated function gets these instructions in its place."""

    def register(function: _Function) -> _Function:
        result = _RESULTS[function.__annotations__["return"]]

        @functools.wraps(function)  # Numba reads the parameters from it.
        def typer(*kinds: Any) -> Any:
            is_contiguous = all(getattr(kind, "layout", "C") == "C" for kind in kinds)
            return result if is_contiguous else None

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            instructions = Instructions(context, builder)
            value = emit(instructions, *map(instructions.unpacked, signature.args, arguments))
            return context.get_dummy_value() if value is None else value

        type_callable(function)(lambda context: typer)
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return function

    return register
