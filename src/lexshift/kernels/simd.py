"""A float32 vector type for numba, as wide as the processor's registers.

LLVM's own vectoriser does not keep a block of rows in registers across a loop; with explicit vectors
it does. Vectors take `+`, `-`, `*` and `/`, with each other and with numbers. Loads and stores address a
C-ordered matrix, and obey `NUMBA_BOUNDSCHECK=1`.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

SHORT = 8
"""Lanes of the vector that `sums` returns, on every processor."""

_FEATURES = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
_INT = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"float32x{lanes}")


def _model(manager: Any, vector: Vector) -> Any:
    return models.PrimitiveModel(manager, vector, ir.VectorType(ir.FloatType(), vector.lanes))


register_model(Vector)(_model)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: int) -> Any:
    """The pointer to `lanes` floats at the arguments (matrix, row, column)."""
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    row, column = (context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2))
    rows, columns = cgutils.unpack_tuple(builder, matrix.shape)
    if context.enable_boundscheck:
        last = builder.add(column, column.type(lanes - 1))
        for index, size in ((row, rows), (column, columns), (last, columns)):
            cgutils.do_boundscheck(context, builder, index, size)
    pointer = builder.gep(matrix.data, [builder.add(builder.mul(row, columns), column)], inbounds=True)
    return builder.bitcast(pointer, ir.VectorType(ir.FloatType(), lanes).as_pointer())


def _is_matrix(matrix: Any) -> bool:
    return bool(matrix.dtype == types.float32 and matrix.ndim == 2 and matrix.layout == "C")


def _shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(list(lanes)))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, lanes: int) -> Any:
    if isinstance(kind, Vector):
        return value
    number = context.cast(builder, value, kind, types.float32)
    single = builder.insert_element(ir.VectorType(ir.FloatType(), 1)(None), number, _INT(0))
    return _shuffle(builder, single, single, [0] * lanes)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _loader(lanes: int) -> Any:
    def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_address(context, builder, signature, arguments, lanes), align=4)

        return (Vector(lanes)(matrix, row, column), emit) if _is_matrix(matrix) else None

    return intrinsic(load)


def _store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments, vector.lanes), align=4)

    return (types.none(matrix, row, column, vector), emit) if _is_matrix(matrix) else None


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0])
        parts = zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True)
        indices = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
        item = cgutils.get_item_pointer(
            context, builder, array, data, indices, boundscheck=context.enable_boundscheck
        )
        for_reading, locality, of_data = _INT(0), _INT(2), _INT(1)
        pointer = builder.bitcast(item, cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, for_reading, locality, of_data)

    return types.none(array, index), emit


def _zero(_: Any) -> Any:
    return Vector(LANES)(), lambda *_: ir.VectorType(ir.FloatType(), LANES)(None)


def _lanewise(instruction: Any) -> Any:
    """An intrinsic that applies `instruction(builder, *vectors)` to a tuple of vectors and numbers."""

    def apply(_: Any, operands: Any) -> Any:
        vector = next(kind for kind in operands if isinstance(kind, Vector))

        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            values = zip(cgutils.unpack_tuple(builder, arguments[0]), operands, strict=True)
            return instruction(
                builder, *(_as_vector(context, builder, *pair, vector.lanes) for pair in values)
            )

        return vector(operands), emit

    return intrinsic(apply)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.v{a.type.count}f32", a.type, a, b, c)


def _where_less(builder: Any, a: Any, b: Any, value: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), value, value.type(None))


def _sums(_: Any, vectors: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        level = cgutils.unpack_tuple(builder, arguments[0])
        level += [level[0].type(None)] * (SHORT - len(level))
        # Adding the even to the odd lanes of two vectors halves the lanes that each sum takes up.
        while len(level) * level[0].type.count > SHORT:
            pairs = list(zip(level[::2], level[1::2], strict=True)) if len(level) > 1 else [level * 2]
            lanes = level[0].type.count * min(len(level), 2)
            level = [
                builder.fadd(*(_shuffle(builder, a, b, range(parity, lanes, 2)) for parity in (0, 1)))
                for a, b in pairs
            ]
        return _shuffle(builder, level[0], level[-1], range(SHORT))

    return Vector(SHORT)(vectors), emit


def _define_operator(function: Any, instruction: Any) -> None:
    apply = _lanewise(instruction)

    def select(a, b):  # type: ignore[no-untyped-def]  # numba wants the signature of the lambda below
        if isinstance(a, Vector) or isinstance(b, Vector):
            return lambda a, b: apply((a, b))
        return None

    overload(function, jit_options={"forceinline": True})(select)


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)

zero = intrinsic(_zero)
"""`zero()`: a vector of `LANES` zeros."""
load = _loader(LANES)
"""`load(matrix, row, column)`: the `LANES` floats that start there."""
load_short = _loader(SHORT)
store = intrinsic(_store)
"""`store(matrix, row, column, vector)`."""
prefetch = intrinsic(_prefetch)
"""`prefetch(array, (index, ...))`: start to bring that item's cache line near."""
fma = _lanewise(_multiply_add)
"""`fma((a, b, c))`: `a * b + c` in one instruction."""
where_less = _lanewise(_where_less)
"""`where_less((a, b, value))`: `value` in the lanes where `a < b`, else zero."""
sums = intrinsic(_sums)
"""`sums((a, b, ...))`: a short vector whose lanes are the sum of `a`, the sum of `b`, and so on."""
