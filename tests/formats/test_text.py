import pytest

from shosa.errors import FileError
from shosa.formats.text import read_text

FRENCH = 'about = "Un café, très serré, à côté de la fenêtre."\nformat = 1\n'
JAPANESE = 'about = "屏風の幅はこのくらいです。手を広げて見せます。"\nformat = 1\n'
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(FRENCH, "cp1252"), (JAPANESE, "cp932"), *((JAPANESE, name) for name in UNICODE)],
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
