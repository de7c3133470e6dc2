"""Writes LLVM's instructions for what kernels do most: indexing, fields and arithmetic.

numba's own way puts every array and complex number on the stack to read a field of it, and checks
each index for a negative value. LLVM then spends seconds on undoing the first, and cannot undo the
second. Whatever is not handled here is left to numba. This module uses numba's private names.
"""

import functools
import operator
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower
from numba.core.pythonapi import NativeValue, PythonAPI
from numba.cpython import slicing

WHOLE = cgutils.intp_t
ITEM_COUNT, ITEM_SIZE, DATA, SHAPE, STRIDES = range(2, 7)  # the fields of an array
# In these busiest modules only a constant index, as in `rows[-1]`, may count from the end.
FORWARD_ONLY = tuple(
    f"shosa.{each}"
    for each in (
        "motion.",
        "verbs.",
        "ik.",
        "locomotion.steps.",
        "anim.splice",
        "anim.masks",
        "anim.additive",
    )
)
COMPLEX_OPERATORS = (operator.add, operator.sub, operator.mul)


def _is_contiguous(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.layout == "C" and kind.aligned


@functools.cache
def _typed(typing_context: Any, op: Any, kinds: Any) -> tuple[Any, Any]:
    function = typing_context.resolve_value_type(op)
    return function, function.get_call_type(typing_context, kinds, {})


def _view(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    """A contiguous array."""
    size, count = WHOLE(context.get_abi_sizeof(address.type.pointee)), WHOLE(1)
    array = builder.insert_value(context.get_constant_null(kind), address, DATA)
    for axis, length in reversed(list(enumerate(shape))):
        array = builder.insert_value(array, length, (SHAPE, axis))
        array = builder.insert_value(array, builder.mul(count, size), (STRIDES, axis))
        count = builder.mul(count, length, flags=["nsw"])
    return builder.insert_value(builder.insert_value(array, size, ITEM_SIZE), count, ITEM_COUNT)


class _Arguments(PythonAPI):
    """Reads an array that is passed from Python in place, where numba would call out to C."""

    def to_native_value(self, kind: Any, value: Any) -> Any:
        context, builder = self.context, self.builder
        if isinstance(kind, types.BaseTuple) and all(map(_is_contiguous, kind)):
            items = [(each, self.tuple_getitem(value, at)) for at, each in enumerate(kind)]
            arrays = [self.to_native_value(*each).value for each in items]
            return NativeValue(context.make_tuple(builder, kind, arrays))
        if not _is_contiguous(kind):
            return super().to_native_value(kind, value)
        body = builder.gep(builder.bitcast(value, cgutils.voidptr_t), [WHOLE(object.__basicsize__)])
        fields = [
            context.get_data_type(kind.dtype).as_pointer(),
            llvm.IntType(32),
            WHOLE.as_pointer(),
        ]
        start = builder.load(builder.bitcast(body, llvm.LiteralStructType(fields).as_pointer()))
        data, _, lengths = cgutils.unpack_tuple(builder, start)  # as numpy's C interface has them
        shape = [builder.load(builder.gep(lengths, [WHOLE(axis)])) for axis in range(kind.ndim)]
        return NativeValue(_view(context, builder, kind, data, shape))


class KernelLower(Lower):
    context: Any

    def create_cpython_wrapper(self, release_gil: bool = False) -> None:
        reader = functools.partial(_Arguments, self.context)
        self.context = self.context.subtarget(get_python_api=reader)
        super().create_cpython_wrapper(release_gil)

    def pre_block(self, block: Any) -> None:
        """A kernel has no `try`, which numba would look for."""

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        """A kernel counts no references, so the old value need not be read."""
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        kind = self.typeof(expr.value.name) if expr.op in ("getattr", "static_getitem") else None
        if expr.op == "static_getitem" and isinstance(expr.index, int):
            if isinstance(kind, types.BaseTuple):
                item = self.builder.extract_value(self._value(expr.value), expr.index % len(kind))
                return self.context.cast(self.builder, item, kind[expr.index], resty)
            if _is_contiguous(kind) and expr.index >= 0:
                return self._item(resty, expr.value, [WHOLE(expr.index)])
        elif expr.op == "getattr" and kind == types.complex128 and expr.attr in ("real", "imag"):
            part = self.builder.extract_value(self._value(expr.value), int(expr.attr == "imag"))
            return self.context.cast(self.builder, part, types.float64, resty)
        elif expr.op == "getattr" and isinstance(kind, types.Record):
            if isinstance(field := kind.typeof(expr.attr), types.NestedArray):
                return self._field(resty, expr.value, field, kind.offset(expr.attr))
        elif expr.op == "call" and (result := self._built_in(expr)) is not None:
            returned = self.fndesc.calltypes[expr].return_type
            return self.context.cast(self.builder, result, returned, resty)
        return super().lower_expr(resty, expr)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if indices := self._indices(value, index):
            return self._item(resty, value, indices)
        return super().lower_getitem(resty, expr, value, index, signature)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        kind, indices = self.typeof(target.name), self._indices(target, index)
        if not (indices and len(indices) == kind.ndim and isinstance(kind.dtype, types.Number)):
            return super().lower_setitem(target, index, value, signature)
        return self.builder.store(self._cast_var(value, kind.dtype), self._address(target, indices))

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        if op is operator.pow or not all(isinstance(k, types.Number) for k in signature.args):
            return super().lower_binop(resty, expr, op)
        if signature.return_type == types.complex128 and op in COMPLEX_OPERATORS:
            result = self._complex(*self._arithmetic(op, expr.lhs, expr.rhs))
        else:
            operands = map(self._cast_var, (expr.lhs, expr.rhs), signature.args)
            typed = _typed(self.context.typing_context, op, signature.args)
            result = self.context.get_function(*typed)(self.builder, [*operands])
        return self.context.cast(self.builder, result, signature.return_type, resty)

    def _value(self, variable: Any) -> Any:
        return self.loadvar(variable.name)

    def _indices(self, array: Any, index: Any) -> list[Any]:
        """None at all, unless they are whole numbers into a contiguous array."""
        kind = self.typeof(index.name)
        kinds = list(kind) if isinstance(kind, types.BaseTuple) else [kind]
        are_whole = all(isinstance(each, types.Integer) for each in kinds)
        if not (are_whole and _is_contiguous(self.typeof(array.name))) or self._counts_back(index):
            return []
        value = self._value(index)
        values = [value] if kind in kinds else cgutils.unpack_tuple(self.builder, value, len(kinds))
        pairs = zip(values, kinds, strict=True)
        return [self.context.cast(self.builder, *pair, types.intp) for pair in pairs]

    def _counts_back(self, index: Any) -> bool:
        made = self.func_ir._definitions[index.name]
        items = [
            item for each in made if getattr(each, "op", "") == "build_tuple" for item in each.items
        ]
        constants = [each.value for each in made if isinstance(each, ir.Const | ir.Global)]
        return any(map(self._counts_back, items)) or any(
            min(each if isinstance(each, tuple) else (each,)) < 0 for each in constants
        )

    def _address(self, array: Any, indices: list[Any]) -> Any:
        builder, value, at = self.builder, self._value(array), None
        for axis in range(self.typeof(array.name).ndim):
            length = builder.extract_value(value, (SHAPE, axis))
            at = builder.mul(at, length, flags=["nsw"]) if axis else None
            if axis < len(indices):
                index = indices[axis]
                if not self.fndesc.modname.startswith(FORWARD_ONLY):
                    index = slicing.fix_index(builder, index, length)
                if self.context.enable_boundscheck:
                    self._check(index, length)
                at = builder.add(at, index, flags=["nsw"]) if axis else index
        return builder.gep(builder.extract_value(value, DATA), [at], inbounds=True)

    def _check(self, index: Any, length: Any) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.icmp_unsigned(">=", index, length)):
            self.return_exception(IndexError, (f"an index is out of bounds at {self.loc}",))

    def _item(self, resty: Any, array: Any, indices: list[Any]) -> Any:
        builder, kind, address = (
            self.builder,
            self.typeof(array.name),
            self._address(array, indices),
        )
        if len(indices) == kind.ndim:
            item = self.context.unpack_value(builder, kind.dtype, address)
            return self.context.cast(builder, item, kind.dtype, resty)
        value, axes = self._value(array), range(len(indices), kind.ndim)
        shape = [builder.extract_value(value, (SHAPE, axis)) for axis in axes]
        return _view(self.context, self.builder, resty, address, shape)

    def _field(self, resty: Any, record: Any, field: Any, offset: int) -> Any:
        item = self.context.get_data_type(field.dtype)
        address = cgutils.get_record_member(self.builder, self._value(record), offset, item)
        return _view(
            self.context, self.builder, resty, address, [WHOLE(length) for length in field.shape]
        )

    def _built_in(self, call: Any) -> Any:
        """The result of a `min`, a `max` or a `complex` of numbers, or else None."""
        function = getattr(self.typeof(call.func.name), "typing_key", None)
        if function not in (min, max, complex) or len(call.args) < 2:
            return None
        kind = self.fndesc.calltypes[call].return_type
        if function is complex and kind == types.complex128:
            return self._complex(*(self._cast_var(each, types.float64) for each in call.args))
        if kind not in (types.float64, types.int64):
            return None
        compare = self.builder.fcmp_ordered if kind == types.float64 else self.builder.icmp_signed
        best, *others = (self._cast_var(each, kind) for each in call.args)
        for other in others:
            best = self.builder.select(
                compare("<" if function is min else ">", other, best), other, best
            )
        return best

    def _complex(self, real: Any, imaginary: Any) -> Any:
        number = self.builder.insert_value(
            self.context.get_constant_null(types.complex128), real, 0
        )
        return self.builder.insert_value(number, imaginary, 1)

    def _parts(self, variable: Any) -> tuple[Any, Any]:
        """A real number has no imaginary part, not even a zero to multiply by."""
        if not isinstance(self.typeof(variable.name), types.Complex):
            return self._cast_var(variable, types.float64), None
        number = self._cast_var(variable, types.complex128)
        return self.builder.extract_value(number, 0), self.builder.extract_value(number, 1)

    def _arithmetic(self, op: Any, left: Any, right: Any) -> tuple[Any, Any]:
        builder, (a, b), (c, d) = self.builder, self._parts(left), self._parts(right)
        if op is not operator.mul:
            each, zero = builder.fadd if op is operator.add else builder.fsub, a.type(0.0)
            return each(a, c), each(b or zero, d or zero)
        if not (b and d):
            return builder.fmul(a, c), builder.fmul(b, c) if b else builder.fmul(a, d)
        real = builder.fsub(builder.fmul(a, c), builder.fmul(b, d))
        return real, builder.fadd(builder.fmul(a, d), builder.fmul(b, c))
