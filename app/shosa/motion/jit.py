"""How run-time code is compiled.

A `kernel` is compiled, cached, and called from Python. A `jitable` is a piece of a kernel: it is
compiled into whichever kernel calls it, and runs as plain Python when Python calls it.

Neither can allocate, so there are no array expressions and no `a[:] = b`: write loops, and pass
small vectors as tuples. That keeps compiling quick and frees the frame of reference counts.
Neither checks bounds either, so input is validated before it gets here.
"""

import contextlib
import gzip
import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.typing.templates import infer_global

from shosa.atomic import replacing
from shosa.cache import code_digest
from shosa.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

Array: TypeAlias = np.ndarray
Record: TypeAlias = Any  # one row of `records(...)`; its fields are attributes

_OPTIONS = {
    "error_model": "numpy",
    "fastmath": {"contract", "arcp"},  # fused multiply-adds and reciprocals; NaN stays NaN
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_JITABLES: list[object] = []  # numba holds them only weakly


class _KernelCache(NullCache):
    """One file for each compilation, which holds wherever Shosa is installed.

    numba's own cache misses a change in another file, runs damaged code, cannot be read where it
    cannot be written, and keeps an index that two processes can muddle.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        module, self._function = function.__module__, function
        self._folder = cache_folder() / "kernels" / f"{module}-{code_digest(module)}"

    def _path(self, signature: Any, codegen: Any) -> Path:
        tools = sys.implementation.cache_tag, numba.__version__, np.__version__
        code = self._function.__code__.co_code, numba.config.BOUNDSCHECK
        key = hashlib.sha256(repr((signature, codegen.magic_tuple(), tools, code)).encode())
        return self._folder / f"{self._function.__name__}-{key.hexdigest()[:16]}.gz"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            stored = gzip.decompress(self._path(signature, context.codegen()).read_bytes())
            return CompileResult._rebuild(context, *pickle.loads(stored))
        except Exception:  # absent, or its checksum is wrong
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._path(signature, compiled.codegen)) as file:
                file.write(gzip.compress(serialize.dumps(compiled._reduce()), 1))


def kernel(function: Function) -> Function:
    """Compile on first call, releasing the GIL while it runs."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def jitable(function: Function) -> Function:
    """Let kernels call this function.

    numba's own `register_jitable` compiles it again for each kind of caller, which costs seconds.
    """
    if not numba.config.DISABLE_JIT:
        _JITABLES.append(numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))
        infer_global(function, numba.typeof(_JITABLES[-1]))
    return function


@jitable
def span(first: int, end: int) -> range:
    """A range of indices that are known not to be negative, so that a loop can be vectorised."""
    return range(max(first, 0), end)


def record_type(**fields: Any) -> np.dtype:
    """A row of named fields. Each is a dtype, or a (dtype, shape) pair."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def records(count: int, row: np.dtype) -> Array:
    """So many zeroed rows."""
    return np.zeros(count, row)
