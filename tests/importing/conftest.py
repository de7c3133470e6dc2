import pytest

from shosa.formats.clips import load_clip


@pytest.fixture
def load(tmp_path):
    """Loads a text or bytes as a file of that name."""

    def load(content, name="clip.bvh", mapping=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if mapping is not None:
            (tmp_path / "mapping.toml").write_text("format = 1\n" + mapping, "utf-8")
        return load_clip(tmp_path / name)

    return load
