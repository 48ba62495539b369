"""What every numba kernel shares: how it is compiled, threaded and shown to be working.

Kernels are serial functions that release the GIL, and Python threads run them side by side.
That compiles faster than ``parallel=True``, and Ctrl-C works between two calls.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import caching, cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray
from tqdm import tqdm

from helpers._io.files import cache_root

F = TypeVar("F", bound=Callable[..., Any])
A = TypeVar("A")
B = TypeVar("B")

THREADS: int = numba.config.NUMBA_NUM_THREADS


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Compiled code that cannot be read is compiled again, and what cannot be kept is not."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # a damaged pickle may raise anything
            with suppress(OSError):
                self.flush()

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


def kernel(function: F) -> F:
    """Compile on first use, and keep the machine code in the user's cache, not in the package."""
    # Sums may be reordered, so that they vectorise. Full fastmath would also assume NaN away.
    options = {"nogil": True, "fastmath": {"contract", "reassoc"}, "error_model": "numpy"}
    compiled, theirs = numba.njit(**options)(function), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = theirs or str(cache_root() / "numba")
    try:
        compiled._cache = _Cache(function)
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A piece of a kernel, compiled into its caller."""
    return cast(F, numba.njit(forceinline=True, _nrt=False)(function))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading ``array.flat[index]`` into the cache. Any index is safe; no result changes.

    Words come in no order, so without this the kernels mostly wait for memory.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, types.intp)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, index), emit


def aligned(shape: tuple[int, int], dtype: type, fill: Any = None) -> NDArray[Any]:
    """Zeros, or ``fill``, starting on a cache line so that no row or vector load straddles two."""
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    spare = np.zeros(size + 64, np.uint8)
    array: NDArray[Any] = spare[-spare.ctypes.data % 64 :][:size].view(dtype).reshape(shape)
    if fill is not None:
        array[:] = fill
    return array


def in_threads(work: Callable[[A], B], items: Iterable[A], ahead: int = THREADS) -> Iterator[B]:
    """``map`` on all cores, in order, and at most ``ahead`` items ahead of the consumer."""
    with ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[B]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def progress(label: str, total: int, unit: str, items: Any = None) -> "tqdm[Any]":
    """A bar over any ``items``, after a second of work. Not in pages or logs."""
    in_notebook = "ipykernel" in type(sys.stderr).__module__
    watched = in_notebook or (sys.stderr and sys.stderr.isatty())
    return tqdm(
        items,
        label,
        total,
        leave=False,
        file=sys.stdout if in_notebook else None,  # a notebook paints standard error as a warning
        unit=unit,
        unit_scale=total > 10_000,
        delay=1,
        disable="LATENT_DISCOURSE_BUILD" in os.environ or not watched,
    )
