"""How run-time code is compiled.

A `kernel` is compiled, cached, and called from Python. A `jitable` is a piece of a kernel: it is
compiled into whichever kernel calls it, and runs as plain Python when Python calls it.

Neither can allocate, so there are no array expressions and no `a[:] = b`: write loops, and pass
small vectors as tuples. That keeps compiling quick and frees the frame of reference counts.
Neither checks bounds either, so input is validated before it gets here.
"""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.typing.templates import infer_global

from shosa.cache import code_digest
from shosa.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

Array: TypeAlias = np.ndarray
Record: TypeAlias = Any  # one row of `records(...)`; its fields are attributes

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_JITABLES: list[object] = []  # numba holds them only weakly


class _ForgivingCache(FunctionCache):
    """A file that was cut short, or a full disk, costs a compilation and no more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # whatever unpickling makes of the damage
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile on first call, releasing the GIL while it runs.

    numba's cache misses a change in another file, so the folder is named after all the sources.
    """
    module = function.__module__
    folder = cache_folder() / "kernels" / f"{module}-{code_digest(module)}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        cache = _ForgivingCache(function)
        # Where it cannot write, numba falls back on a folder that would go stale.
        if Path(cache.cache_path).is_relative_to(folder):
            compiled._cache = cache
    except (OSError, RuntimeError):  # nowhere to write
        pass
    finally:
        numba.config.CACHE_DIR = usual
    return cast(Function, compiled)


def jitable(function: Function) -> Function:
    """Let kernels call this function.

    numba's own `register_jitable` compiles it again for each kind of caller, which costs seconds.
    """
    if not numba.config.DISABLE_JIT:
        _JITABLES.append(numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))
        infer_global(function, numba.typeof(_JITABLES[-1]))
    return function


def record_type(**fields: Any) -> np.dtype:
    """A row of named fields. Each is a dtype, or a (dtype, shape) pair."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def records(count: int, row: np.dtype) -> Array:
    """So many zeroed rows."""
    return np.zeros(count, row)
