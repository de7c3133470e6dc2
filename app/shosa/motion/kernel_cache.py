"""Keeps compiled kernels on disk. This module uses numba's private names."""

import contextlib
import gzip
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from shosa.atomic import replacing
from shosa.cache import code_digest, note_use
from shosa.motion.compiler import with_own_code
from shosa.paths import cache_folder


class KernelCache(NullCache):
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

    def has(self, signature: Any, context: Any) -> bool:
        return os.path.exists(self._path(signature, context.codegen()))  # noqa: PTH110, or it raises

    def load_overload(self, signature: Any, context: Any) -> Any:
        """With no `context.refresh()`, which imports all that only compiling needs."""
        note_use(self._folder)
        try:
            stored = gzip.decompress(self._path(signature, context.codegen()).read_bytes())
            return CompileResult._rebuild(with_own_code(context), *pickle.loads(stored))
        except Exception:  # absent, or its checksum is wrong
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._path(signature, compiled.codegen)) as file:
                file.write(gzip.compress(serialize.dumps(compiled._reduce()), 1))
