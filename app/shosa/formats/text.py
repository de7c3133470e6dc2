"""Reads a text file however it was saved."""

import codecs
import contextlib
import re
from pathlib import Path

from shosa.errors import FileError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_KANA = re.compile("[\u3041-\u30ff]{2}")
_NON_LATIN_RUN = re.compile(rb"[\x80-\xff]{3}")
_OLD_ENCODINGS = ["cp1252", "cp932", "gb18030", "cp949", "big5", "cp1251", "euc_jp"]


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise FileError(f"{path}: this is not a file")
        with path.open("rb") as file:
            size = path.stat().st_size  # reading reserves all that is asked for
            is_too_large = size > most_bytes
            data = b"" if is_too_large else file.read(size + 1)
            if len(data) > size:  # it is growing
                data += file.read(most_bytes - size)
    except (OSError, ValueError) as error:
        if isinstance(error, FileError):
            raise
        raise FileError(f"{path}: {getattr(error, 'strerror', error)}") from None
    if is_too_large or len(data) > most_bytes:
        raise FileError(f"{path}: larger than the limit of {most_bytes:,} bytes")
    return data


def read_text(path: Path, most_bytes: int) -> str:
    """The file's text, with plain line ends and no byte-order or end-of-file mark."""
    text = _decode(read_bytes(path, most_bytes))
    if text is None:
        raise FileError(f"{path}: this is not text in a known encoding; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a\0")


def _decode(data: bytes) -> str | None:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return _decode_old(data)


def _decode_old(data: bytes) -> str | None:
    """A few words among ASCII are too little for statistics, so the two plain cases come first."""
    with contextlib.suppress(UnicodeDecodeError):
        if _KANA.search(text := data.decode("cp932")):
            return text
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in data.rstrip(b"\0") and not _NON_LATIN_RUN.search(data):
            return data.decode("cp1252")
    import charset_normalizer  # slow to import, and seldom needed

    guess = charset_normalizer.from_bytes(data, cp_isolation=_OLD_ENCODINGS).best()
    return str(guess) if guess else None
