"""What Windows and macOS do differently, fed to the window here."""

import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import copykitten
import pytest
from panda3d import core as p3d

from shosa.ui import warmup

DOWN, UP, KEYSTROKE = p3d.ButtonEvent.T_down, p3d.ButtonEvent.T_up, p3d.ButtonEvent.T_keystroke


def send(user, *events):
    """Hand the backend Panda3D's events: a number is typed, and "+a" and "-a" press and release."""
    made = [
        SimpleNamespace(type=KEYSTROKE, keycode=each)
        if isinstance(each, int)
        else SimpleNamespace(
            type=DOWN if each[0] == "+" else UP, button=SimpleNamespace(name=each[1:])
        )
        for each in events
    ]
    x, y = user.io.mouse_pos
    keyboard = SimpleNamespace(get_button_events=lambda: SimpleNamespace(events=made))
    user.window._backend._read_input(
        SimpleNamespace(
            get_pointer=lambda _: SimpleNamespace(in_window=True, x=x, y=y),
            get_input_device=lambda _: keyboard,
        )
    )
    user.wait(frames=len(events) + 1)


@pytest.fixture
def user(start):
    with start(size=(900, 600), quality="low") as user:
        yield user


@pytest.fixture
def clipboard(user, monkeypatch):
    """In place of the desktop's."""
    held = []
    monkeypatch.setattr(copykitten, "copy", held.append)
    monkeypatch.setattr(copykitten, "paste", lambda: held[-1])
    user.window._backend.clipboard.connect()
    return held


def said(user):
    return user.session.stage.probe.speeches["hana"].text


def test_a_letter_in_two_halves_is_one_character_and_a_lone_half_is_dropped(user):
    user.click("say")
    send(user, ord("a"), 0xD840)
    send(user, 0xDC00, 0xDC00, ord("b"), 0xD840, ord("c"), 0x20001, "+enter", "-enter")
    assert said(user) == "a𠀀bc𠀁"


def test_windows_pastes_once_and_without_its_carriage_returns(user, clipboard):
    assert p3d.ConfigVariable("paste-emit-keystrokes").get_string_value() == "false"
    clipboard.append("one\r\ntwo")
    user.click("say")
    send(user, "+control", "+v", 0x16, "-v", "-control", "+enter", "-enter")
    assert said(user) == "one two"


def test_on_macos_ctrl_queues_and_cmd_is_left_to_the_desktop(user):
    user.io.config_mac_osx_behaviors = True
    assert user.session.shortcuts["think"] == "Q"
    send(user, "+shift", "+1", "-1", "-shift")
    send(user, "+meta", "+q", "-q", "+h", "-h", "+v", "-v", "-meta")
    assert not (user.session.probe.queue or user.session.help) and user.window.options.panels
    send(user, "+control", "+q", "-q", "-control")
    user.move("play bow")
    send(user, "+control", "+mouse1", "-mouse1", "-control")
    assert user.playing == ["wave"] and user.session.probe.queue == ["think", "bow"]


def test_on_macos_cmd_copies_and_pastes_and_types_no_letter(user, clipboard):
    user.io.config_mac_osx_behaviors = True
    user.choose("Direct", "Script editor")
    user.wait(frames=2)
    editor = user.window.menu.scripts.editor
    before = editor.text
    user.click("bml")
    send(user, "+meta", ord("a"), "+a", "-a")
    send(user, ord("c"), "+c", "-c", "-meta")
    assert [each.strip() for each in clipboard] == [before.strip()]
    clipboard.append("<bml/>")
    send(user, "+meta", ord("v"), "+v", "-v", "-meta")
    assert editor.text.strip() == "<bml/>"


def test_a_copy_that_fails_says_so_and_not_that_it_was_copied(user, clipboard, monkeypatch):
    def refuse(*_):
        raise copykitten.CopykittenError("another program holds it")

    monkeypatch.setattr(copykitten, "copy", refuse)
    user.choose("Demos", "Flow panel")
    user.wait(frames=2)
    user.click("Copy")
    assert "another program holds it" in user.session.notice.text and not user.session.remark


def test_a_protected_cache_is_tried_once(tmp_path, monkeypatch):
    """On Windows such a folder refuses a file, while `os.access` calls it writable."""
    tries = []

    def refuse(path, *_, **__):
        tries.append(path)
        assert len(tries) < 10, "it would go on for hours"
        raise PermissionError(13, "Access is denied")

    monkeypatch.setenv("SHOSA_CACHE", str(tmp_path))
    assert warmup.can_be_kept() and not [each for each in tmp_path.rglob("*") if each.is_file()]
    with monkeypatch.context() as windows:
        windows.setattr(os, "open", refuse)
        windows.setattr(Path, "open", refuse)
        windows.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        windows.setattr(tempfile, "TemporaryFile", tempfile.NamedTemporaryFile)
        assert not warmup.can_be_kept()
