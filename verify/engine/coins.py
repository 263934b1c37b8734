"""Many coins with different chances, eight for each random word.

A coin shows heads if a uniform number lies below its chance. The number's first byte settles that
255 times out of 256, and only otherwise is the rest of it drawn.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from verify.engine.compiled import inline
from verify.engine.interfaces import Floats, Run
from verify.engine.random import U, random_word, uniform

PADDING = 7
"""How far past the last coin `toss` may read."""


@inline
def toss(chances: Floats, first: int, coins: int, run: Run) -> np.uint64:
    """Bit i is set with chance `chances[first + i]`, for 1 to 64 coins."""
    possible = certain = U(0)
    for shift in range(0, coins, 8):
        below_start, below_end = _compare_bytes(random_word(run), chances, first + shift)
        possible |= below_start << U(shift)
        certain |= below_end << U(shift)
    wanted = ~U(0) >> U(64 - coins)
    unsettled = possible & ~certain & wanted
    while unsettled:
        coin = trailing_zeros(unsettled)
        unsettled &= unsettled - U(1)
        scaled = 256.0 * chances[U(first) + coin]
        certain |= U(uniform(run) < scaled - np.floor(scaled)) << coin
    return certain & wanted


def _compare_bytes_definition(context: Any, word: Any, chances: Any, first: Any) -> Any:
    """For each byte b of the word and its chance c, whether b < 256 c and whether b + 1 <= 256 c.

    In vector instructions, which the compiler does not find by itself.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = ir.VectorType(ir.DoubleType(), 8)
        array = context.make_array(chances)(context, builder, arguments[1])
        address = builder.bitcast(builder.gep(array.data, [arguments[2]]), floats.as_pointer())
        scaled = builder.fmul(builder.load(address, align=8), floats([256.0] * 8))
        starts = builder.bitcast(arguments[0], ir.VectorType(ir.IntType(8), 8))
        starts = builder.uitofp(starts, floats)
        ends = builder.fadd(starts, floats([1.0] * 8))
        answers = (
            builder.fcmp_ordered("<", starts, scaled),
            builder.fcmp_ordered("<=", ends, scaled),
        )
        masks = [builder.zext(builder.bitcast(a, ir.IntType(8)), ir.IntType(64)) for a in answers]
        return context.make_tuple(builder, signature.return_type, masks)

    return types.UniTuple(types.uint64, 2)(types.uint64, chances, types.int64), emit


_compare_bytes = intrinsic(_compare_bytes_definition)
