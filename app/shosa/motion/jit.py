"""How run-time code is compiled.

A `kernel` is compiled, cached, and called from Python. A `jitable` is a piece of a kernel: it is
compiled into whichever kernel calls it, and runs as plain Python when Python calls it. A
`frame_kernel` is a kernel that is quicker to call.

Neither can allocate or return an array, so there are no array expressions and no `a[:] = b`: write
loops, and pass small vectors as tuples. That keeps compiling quick and frees the frame of reference
counts. Neither checks bounds either, so input is validated before it gets here. In the modules of
`lowering.FORWARD_ONLY`, an index that is not a constant must not be negative.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.typing.templates import infer_global

from shosa.motion.compiler import KernelCompiler, PieceCompiler
from shosa.motion.kernel_cache import KernelCache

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
KERNELS: dict[tuple[str, str], Any] = {}  # by module and name
DELEGATES: list[Callable[[str, str, Any], None]] = []  # the last is asked to fill the cache first


def kernel(function: Function) -> Function:
    """Compile on first call, releasing the GIL while it runs."""
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    names, usual = (function.__module__, function.__qualname__), compiled.compile
    compiled._cache, KERNELS[names] = KernelCache(function), compiled

    def compile_or_load(signature: Any) -> Any:
        if DELEGATES and not compiled._cache.has(signature, compiled.targetctx):
            DELEGATES[-1](*names, signature)
        return usual(signature)

    compiled.compile = compile_or_load
    return cast(Function, compiled)


def frame_kernel(function: Function) -> Function:
    """A kernel that is called in every frame, always with the same types of arguments.

    Finding their types costs more than a small kernel does, so only the first call does that.
    Where indices are checked, the types are too.
    """
    compiled: Any = kernel(function)

    def first_call(*arguments: Any) -> Any:
        typed = zip(function.__annotations__.values(), arguments, strict=False)
        result = compiled(*(kind(each) if kind in (int, float) else each for kind, each in typed))
        (only,) = compiled.overloads.values()
        if not numba.config.BOUNDSCHECK:  # from now on no Python stands in between
            call.__setstate__((only.entry_point, (), None, vars(call)))
        return result

    call: Any = functools.update_wrapper(functools.partial(first_call), function)
    return function if numba.config.DISABLE_JIT else cast(Function, call)


def jitable(function: Function, *, inline: bool = False) -> Function:
    """Let kernels call this function.

    numba's own `register_jitable` compiles it again for each kind of caller, which costs seconds.
    """
    if not numba.config.DISABLE_JIT:
        options = {**_OPTIONS, "forceinline": inline, "pipeline_class": PieceCompiler}
        compiled = numba.njit(no_cpython_wrapper=True, **options)
        _JITABLES.append(compiled(function))
        infer_global(function, numba.typeof(_JITABLES[-1]))
    return function


def inlined(function: Function) -> Function:
    """A `jitable` that is copied into each caller, which then shares its work or skips some."""
    return jitable(function, inline=True)


def record_type(**fields: Any) -> np.dtype:
    """A row of named fields. Each is a dtype, or a (dtype, shape) pair."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def records(count: int, row: np.dtype) -> Array:
    """So many zeroed rows."""
    return np.zeros(count, row)
