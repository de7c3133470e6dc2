import random

import pytest

from shosa.errors import FileError
from shosa.formats.text import read_text

FRENCH = 'about = "Un café, très serré, à côté de la fenêtre."\nformat = 1\n'
JAPANESE = 'about = "屏風の幅はこのくらいです。手を広げて見せます。"\nformat = 1\n'
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(FRENCH, "cp1252"), *((JAPANESE, name) for name in (*UNICODE, "cp932"))],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, line_end):
    path = tmp_path / "a.txt"
    path.write_bytes((text.replace("\n", line_end) + "\x1a").encode(encoding))
    assert read_text(path, 1000) == text


@pytest.mark.parametrize("word", ["Café", "Grüße", "it’s 20°", "señor"])
def test_one_western_word_in_a_windows_file_is_not_taken_for_another_script(tmp_path, word):
    text = f'format = 1\nname = "{word}"\nparts = ["right-arm"]\n'
    (tmp_path / "a.txt").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "a.txt", 1000) == text


def test_utf_8_is_never_taken_for_anything_else_however_short_or_odd(tmp_path):
    words = ["a", "###", "+AGE-", "$%&", "\x1b(B", "coding:cp1252", "\u200b"]
    words += ["é", "ÀÉÎ", "°", "→", "τ", "花", "所作", "Кость", "😀"]
    luck, path = random.Random(0), tmp_path / "a.txt"
    for count in [0, *[1, 2, 3, 8] * 100]:
        text = luck.choice(["{}", 'name = "{}"\n']).format("".join(luck.choices(words, k=count)))
        path.write_bytes(text.encode())
        assert read_text(path, 1000) == text


def test_what_cannot_be_read_is_named_with_the_cause(tmp_path):
    (tmp_path / "large").write_bytes(b"x" * 2000)
    (tmp_path / "binary").write_bytes(bytes(range(255, -1, -1)))
    (tmp_path / "folder").mkdir()
    for name, cause in {
        "missing": "No such file",
        "folder": "not a file",
        "large": "limit of 1,000 bytes",
        "binary": "not text",
        "nul\0": "null",
    }.items():
        with pytest.raises(FileError, match=f"{name}: .*{cause}"):
            read_text(tmp_path / name, 1000)
