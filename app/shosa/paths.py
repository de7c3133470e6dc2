"""Where the program's own data and the user's files are."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent


def _bundled(folder: str) -> Path:
    """A wheel carries the folder inside the package; a checkout has it at the top."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parents[1] / folder


ASSETS = _bundled("assets")
SHADERS = _bundled("shaders")


def cache_folder() -> Path:
    """The folder for compiled kernels and bakes. All that is in it can be made again."""
    chosen = os.environ.get("SHOSA_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("shosa", appauthor=False)


def settings_folder() -> Path:
    chosen = os.environ.get("SHOSA_SETTINGS")
    return Path(chosen) if chosen else platformdirs.user_config_path("shosa", appauthor=False)


def recordings_folder() -> Path:
    """Where the window keeps recordings, unless the user has chosen another place."""
    return platformdirs.user_documents_path() / "Shosa"


def stamp(path: Path) -> tuple[int, int] | None:
    """What changes when a file is saved, or None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
