import contextlib

import pytest

from shosa.ui.launch import Launch, open_window
from user import User


@pytest.fixture
def start(tmp_path):
    """Opens an offscreen window, for use in a `with`."""

    @contextlib.contextmanager
    def opened(**options):
        with open_window(Launch(offscreen=True, **options)) as window:
            window.options.recordings = str(tmp_path / "recordings")
            yield User(window)

    return opened


@pytest.fixture
def user(start):
    with start() as user:
        yield user
