"""Writes a file so that it appears whole or not at all."""

import contextlib
import os
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO

NEW_FILE_MODE = 0o666  # less the user's umask


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a draft that takes the place of `path` when the block ends without an error.

    A file that is replaced keeps its permissions, and a link keeps pointing to it. `tempfile` is
    no use here: on Windows it retries for ever in a folder that may not be written to.
    """
    target = Path(os.path.realpath(path))
    old = target.stat() if target.exists() else None
    mode = stat.S_IMODE(old.st_mode) if old else NEW_FILE_MODE
    draft = target.with_name(f".shosa-{secrets.token_hex(8)}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_access(old, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _copy_access(old: os.stat_result, draft: Path) -> None:
    """Give the draft the old file's group, owner and mode, as far as the system allows."""
    with contextlib.suppress(OSError, AttributeError):  # Windows has no chown
        os.chown(draft, -1, old.st_gid)
        os.chown(draft, old.st_uid, -1)
    with contextlib.suppress(OSError):  # a FAT drive has no modes
        draft.chmod(stat.S_IMODE(old.st_mode))
