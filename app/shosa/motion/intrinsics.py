"""A few things that a kernel can ask of the processor, and that numba has no words for.

Each is plain Python too, which says what it does. A crowd's state outgrows the nearest caches, so
most of the time that they save was spent in waiting for memory.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from shosa.motion.jit import Array

LANES = 8  # numbers that are worked on at once
CACHE_LINE = 64  # bytes
DOUBLES, VECTOR = types.float64[::1], ir.VectorType(ir.DoubleType(), LANES)


def padded(width: int) -> int:
    """The next multiple of LANES."""
    return -(width // -LANES) * LANES


def prefetch(rows: Array) -> None:
    """Start to bring a contiguous array near, since it will be read soon. It may be empty."""


def flattened(rows: Array) -> Array:
    """A contiguous array as one row. numba's `reshape` would call out to C for it."""
    return rows.reshape(-1)


def add_rows(out: Array, rows: Array, first: int, apart: int, shares: tuple[float, ...]) -> None:
    """Add to `out`, whose length is a multiple of LANES, so much of each of some rows.

    They start at `first` in the flat `rows`, so far `apart`. Both arrays are contiguous.
    """
    for index, share in enumerate(shares):
        out += share * rows[first + index * apart :][: len(out)].astype(float)


def sum_rows(out: Array, rows: Array, first: int, shares: Array) -> None:
    """Fill `out`, whose length is a multiple of LANES, with so much of each of some rows.

    They follow one another from `first` in the flat `rows`. All three arrays are contiguous.
    """
    out[:] = shares @ rows[first : first + len(shares) * len(out)].reshape(len(shares), -1)


@type_callable(prefetch)
def _prefetch_type(context: Any) -> Any:
    return lambda rows: types.none if rows.layout == "C" else None


@type_callable(flattened)
def _flattened_type(context: Any) -> Any:
    return lambda rows: types.Array(rows.dtype, 1, "C") if rows.layout == "C" else None


@type_callable(add_rows)
def _add_rows_type(context: Any) -> Any:
    return lambda out, rows, first, apart, shares: types.none if out == DOUBLES else None


@type_callable(sum_rows)
def _sum_rows_type(context: Any) -> Any:
    return lambda out, rows, first, shares: types.none if out == shares == DOUBLES else None


@lower_builtin(prefetch, types.Array)
def _lower_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, values[0])
    start, size = (
        builder.bitcast(rows.data, cgutils.voidptr_t),
        builder.mul(rows.nitems, rows.itemsize),
    )
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    how = [cgutils.int32_t(each) for each in (0, 2, 1)]  # to read, into the second cache, data
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(CACHE_LINE)) as (at, _):
        builder.call(hint, [builder.gep(start, [at]), *how])
    return context.get_dummy_value()


@lower_builtin(flattened, types.Array)
def _lower_flattened(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, values[0])
    flat = context.make_array(signature.return_type)(context, builder)
    layout = {"shape": [rows.nitems], "strides": [rows.itemsize], "itemsize": rows.itemsize}
    context.populate_array(flat, data=rows.data, meminfo=None, **layout)
    return flat._getvalue()


def _lanes(builder: Any, rows: Any, at: Any) -> Any:
    """The address of so many numbers, from this index on."""
    kind = ir.VectorType(rows.data.type.pointee, LANES)
    return builder.bitcast(builder.gep(rows.data, [at]), kind.as_pointer())


def _plus_share(builder: Any, total: Any, share: Any, rows: Any, at: Any) -> Any:
    spread = builder.insert_element(VECTOR(None), share, cgutils.int32_t(0))
    spread = builder.shuffle_vector(spread, spread, ir.VectorType(cgutils.int32_t, LANES)(None))
    numbers = builder.fpext(builder.load(_lanes(builder, rows, at), align=4), VECTOR)
    return builder.fadd(total, builder.fmul(spread, numbers))


@lower_builtin(add_rows, types.Array, types.Array, types.int64, types.int64, types.UniTuple)
def _lower_add_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    out, rows = (context.make_array(signature.args[k])(context, builder, values[k]) for k in (0, 1))
    first, apart, whole = values[2], values[3], out.nitems.type
    with cgutils.for_range_slice(builder, whole(0), out.nitems, whole(LANES)) as (column, _):
        at, target = builder.add(first, column), _lanes(builder, out, column)
        total = builder.load(target, align=8)
        for share in cgutils.unpack_tuple(builder, values[4]):
            total, at = _plus_share(builder, total, share, rows, at), builder.add(at, apart)
        builder.store(total, target, align=8)
    return context.get_dummy_value()


@lower_builtin(sum_rows, types.Array, types.Array, types.int64, types.Array)
def _lower_sum_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    out, rows, shares = (
        context.make_array(signature.args[k])(context, builder, values[k]) for k in (0, 1, 3)
    )
    total, whole = cgutils.alloca_once(builder, VECTOR), out.nitems.type
    with cgutils.for_range_slice(builder, whole(0), out.nitems, whole(LANES)) as (column, _):
        builder.store(VECTOR(None), total)
        with cgutils.for_range(builder, shares.nitems) as row:
            at = builder.add(builder.add(values[2], column), builder.mul(row.index, out.nitems))
            share = builder.load(builder.gep(shares.data, [row.index]))
            builder.store(_plus_share(builder, builder.load(total), share, rows, at), total)
        builder.store(builder.load(total), _lanes(builder, out, column), align=8)
    return context.get_dummy_value()
