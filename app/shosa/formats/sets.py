"""Ready-made sets of captures, downloaded into the user's cache."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from shosa.errors import BadValueError, FileError, ShosaError, unknown
from shosa.formats.toml_file import Table, read_toml
from shosa.paths import ASSETS, cache_folder

CATALOGUE = ASSETS / "sets"
RETRIES = 2  # of each file, after one second and then two
TIMEOUT = 30.0  # s of silence
CHUNK = 65_536  # bytes
PASSING = (408, 429)  # the refusals below 500 that are worth another try

Report = Callable[[str, int], None]  # the file under way, and the bytes of the set so far


class DownloadError(ShosaError):
    """Not a `ValueError`, which pooch would answer with another try."""


class Entry(Table, frozen=True, kw_only=True):
    bytes: int
    sha256: str  # empty where none is known
    at: str = ""  # the end of its URL, where that is not its name


class MotionSet(Table, frozen=True, kw_only=True):
    about: str
    licence: str
    credit: str
    non_commercial: bool = False
    url: str  # of the folder, pinned to a commit
    files: dict[str, Entry]

    @property
    def size(self) -> int:
        return sum(entry.bytes for entry in self.files.values())


def catalogue() -> dict[str, MotionSet]:
    return {
        path.stem: read_toml(path, MotionSet).value for path in sorted(CATALOGUE.glob("*.toml"))
    }


def set_named(name: str) -> MotionSet:
    if name not in (sets := catalogue()):
        raise BadValueError(unknown("set", name, sets))
    return sets[name]


def folder_of(name: str) -> Path:
    return cache_folder() / "sets" / name


def fetched_sets() -> dict[str, Path]:
    """The folder of each set that is all there."""
    fetched = {}
    for name, motions in catalogue().items():
        folder = folder_of(name)
        with contextlib.suppress(OSError):
            if all((folder / n).stat().st_size == e.bytes for n, e in motions.files.items()):
                fetched[name] = folder
    return fetched


def fetch_set(
    name: str, *, mirror: str | None = None, report: Report = lambda file, done: None
) -> Path:
    return download(set_named(name), folder_of(name), mirror, report)


def mirror_folder(mirror: str | None) -> str | None:
    if mirror is not None and not mirror.lower().startswith(("http://", "https://")):
        raise BadValueError(f"a mirror's URL begins with http:// or https://, not {mirror!r:.80}")
    return mirror and mirror.rstrip("/") + "/"


def download(
    motions: MotionSet,
    folder: Path,
    mirror: str | None,
    report: Report,
    credits: str = "CREDITS.txt",
) -> Path:
    """Files that are already there, with the right hash, are kept. Returns the folder.

    A `mirror` is the URL of a folder that holds the same files, under their plain names.
    """
    import pooch  # slow to import

    pooch.get_logger().setLevel(logging.WARNING)
    base = mirror_folder(mirror) or motions.url
    urls = {n: base + ((not mirror and e.at) or quote(n)) for n, e in motions.files.items()}
    hashes = {file: entry.sha256 or None for file, entry in motions.files.items()}
    store = pooch.Pooch(folder, base, hashes, urls, retry_if_failed=RETRIES)
    done = 0
    with explained(folder, base):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / credits).write_text(f"{motions.credit}\n{motions.licence}\n", "utf-8")
    for file, entry in motions.files.items():
        with explained(folder, urls[file]):
            store.fetch(file, downloader=_Transfer(file, entry.bytes, done, report))
        report(file, done := done + entry.bytes)
    return folder


@contextlib.contextmanager
def explained(folder: Path, url: str) -> Iterator[None]:
    """Turns the failures of a download into messages."""
    import requests

    again = "what has arrived is kept, so run it again later, or give a --mirror"
    try:
        yield
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"the server answered {error.response.status_code} {error.response.reason}"
        elif isinstance(error, requests.exceptions.ChunkedEncodingError):
            cause = "the transfer was cut short"
        else:
            cause = "there was no answer; check the connection"
        raise DownloadError(f"{url}: {cause}; {again}") from None
    except _Refused as refusal:
        raise DownloadError(f"{url}: the server answered {refusal}; {again}") from None
    except ValueError:
        cause = "this is not the expected file (its SHA-256 differs), so it was not kept"
        raise DownloadError(f"{url}: {cause}; {again}") from None
    except OSError as error:
        raise FileError(f"{folder}: cannot be written: {error.strerror or error}") from None


class _Refused(Exception):
    """For good, so that another try would only waste time."""


class _Transfer:
    """A downloader for pooch, which reports its progress and stops at the expected size."""

    def __init__(self, name: str, size: int, before: int, report: Report) -> None:
        self._name, self._size, self._before, self._report = name, size, before, report

    def __call__(self, url: str, draft: Any, store: object, check_only: bool = False) -> None:
        import requests

        with requests.get(url, stream=True, timeout=TIMEOUT) as response:
            if 400 <= response.status_code < 500 and response.status_code not in PASSING:
                raise _Refused(f"{response.status_code} {response.reason}")
            response.raise_for_status()
            with Path(draft).open("wb") as file:
                self._copy(response.iter_content(CHUNK), file)

    def _copy(self, chunks: Iterator[bytes], file: IO[bytes]) -> None:
        for chunk in chunks:
            file.write(chunk)
            if file.tell() > self._size:
                raise ValueError("too long")  # as pooch does for a wrong hash
            self._report(self._name, self._before + file.tell())
