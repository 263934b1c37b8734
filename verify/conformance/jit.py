"""Loops over queries, compiled. Each may call only its own module, which the cache watches."""

from typing import cast

import numba

from verify.engine.compiled import F, stored


def compiled(function: F) -> F:
    return cast(F, stored(numba.njit(nogil=True)(function)))
