import itertools

import pytest

from shosa.formats.characters import load_character


@pytest.fixture
def load(tmp_path):
    """Saves a mannequin under a new name, and loads it."""
    numbers = itertools.count()
    return lambda figure, suffix=".glb": load_character(
        figure.save(tmp_path / f"figure {next(numbers)}{suffix}")
    )
