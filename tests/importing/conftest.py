import os
from pathlib import Path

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


@pytest.fixture(scope="session")
def captures():
    if not (folder := os.environ.get("SHOSA_TEST_DATA")):
        pytest.skip("SHOSA_TEST_DATA does not name the folder of public captures")
    return Path(folder)
