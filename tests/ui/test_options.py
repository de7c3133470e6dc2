import json
import shutil
from pathlib import Path

import msgspec
import pytest

from shosa.ui.options import Options, OptionsFile

FROZEN = Path(__file__).with_name("settings_format_1.json")


def test_the_window_opens_as_it_was_left(start):
    with start(size=(1100, 700)) as user:
        user.press("d")
        user.click("tab Display")
        user.click("Skeleton")
        user.click("More")
        user.click("idle", across=0.0)
        user.click("menu Scene")
        user.click("item Floor")
    assert OptionsFile().options.size == (1100, 700)
    with start() as user:
        options = user.window.options
        assert options.more
        assert (options.debug, options.debug_tab, options.skeleton) == (True, "Display", True)
        assert user.session.stage.scene.name == "floor" and user.session.probe.idle == 0


def test_flags_hold_for_one_run_only(start):
    with start(scene="floor", scale=1.5, quality="low", size=(300, 200)):
        pass
    options = OptionsFile().options
    assert (options.scene, options.scale, options.quality) == ("room", None, "auto")


@pytest.mark.parametrize("text", ["", "{oops", '{"scale": 900}', "[1]", "\0\1\2", "[" * 50_000])
def test_a_damaged_file_is_set_aside(own_settings, text):
    own_settings.write_text(text)
    file = OptionsFile()
    assert file.options == Options() and "settings-damaged.json" in file.notice
    assert own_settings.with_name("settings-damaged.json").read_text() == text


def test_the_window_says_that_the_file_was_damaged(own_settings, start):
    own_settings.write_text("{oops")
    with start(size=(300, 200)) as user:
        assert "is damaged" in user.session.notice.text


def test_a_later_format_is_left_as_it_is(own_settings):
    own_settings.write_text('{"format": 2, "size": "huge"}')
    file = OptionsFile()
    file.save()
    assert "format 2" in file.notice and own_settings.read_text() == '{"format": 2, "size": "huge"}'


def test_format_1_with_every_key_opens_whole(own_settings):
    """Shosa 0.1.0 wrote the sample, with no setting at its default."""
    shutil.copy(FROZEN.with_name("settings_format_1_every_key.json"), own_settings)
    written = json.loads(own_settings.read_text())
    read = json.loads(msgspec.json.encode(OptionsFile().options))
    assert written["more"] and {key: read[key] for key in written} == written


def test_format_1_opens_whole(own_settings):
    shutil.copy(FROZEN, own_settings)
    assert OptionsFile().options == Options(
        size=(1600, 900),
        scale=1.25,
        quality="medium",
        scene="floor",
        idle=0.5,
        follow=True,
        panels=False,
        debug=True,
        debug_tab="Joint",
        hint=False,
        skeleton=True,
        footprints=True,
        hand_trails=True,
        loop=False,
        recordings="takes",
    )
