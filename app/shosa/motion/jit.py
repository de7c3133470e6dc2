"""How run-time code is compiled.

A `kernel` is compiled, cached, and called from Python. A `jitable` is a piece of a kernel: it is
compiled into whichever kernel calls it, and runs as plain Python when Python calls it.

Neither can allocate, so there are no array expressions and no `a[:] = b`: write loops, and pass
small vectors as tuples. That keeps compiling quick and frees the frame of reference counts.
Neither checks bounds either, so input is validated before it gets here.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.typing.templates import infer_global

from shosa.cache import code_digest
from shosa.paths import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

Array: TypeAlias = np.ndarray
Record: TypeAlias = Any  # one row of `records(...)`; its fields are attributes

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_JITABLES: list[object] = []  # numba holds them only weakly


def kernel(function: Function) -> Function:
    """Compile on first call, releasing the GIL while it runs.

    numba's cache misses a change in another file, so the folder is named after all the sources.
    """
    module = function.__module__
    folder = cache_folder() / "kernels" / f"{module}-{code_digest(module)}"
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except (OSError, RuntimeError):  # nowhere to write
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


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
