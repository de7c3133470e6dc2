"""Reads a file of limited size, as bytes or as text."""

from pathlib import Path

import charset_normalizer

from shosa.errors import FileError

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]  # 16 and 32 need a byte-order mark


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
    data = read_bytes(path, most_bytes)
    # With no sample to score, the first encoding that fits is taken. Scores would take some
    # short UTF-8 files for another encoding.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match).rstrip("\x1a\0")):
        raise FileError(f"{path}: this is not text in a known encoding; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
