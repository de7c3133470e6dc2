"""Reads a file of limited size, as bytes or as text."""

from pathlib import Path

import charset_normalizer

from shosa.errors import FileError

USUAL = ["utf_8", "cp1252"]
ENCODINGS = [*USUAL, "ascii", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
ENCODINGS += ["cp932", "euc_jp", "gb18030", "euc_kr", "cp1251"]
TIDY = 0.01  # the most mess that counts as none
ANY_MESS = 1e9  # so that no encoding in which the bytes are valid is ruled out by its score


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
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=ANY_MESS, preemptive_behaviour=False
    )
    ranked = sorted(matches, key=_rank)
    texts = (str(match).rstrip("\x1a\0") for match in ranked)
    if (text := next((each for each in texts if "\0" not in each), None)) is None:
        raise FileError(f"{path}: this is not text in a known encoding; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def _rank(match: charset_normalizer.CharsetMatch) -> tuple[bool, bool]:
    """Put valid UTF-8 first, then Windows-1252 where it shows no mess. The library orders the rest.

    Its own order takes a short file of symbols, or a curly apostrophe, for Japanese.
    """
    names = match.could_be_from_charset
    return USUAL[0] not in names, USUAL[1] not in names or match.chaos > TIDY
