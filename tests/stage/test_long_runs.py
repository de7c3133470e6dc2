"""A stage that keeps a journal holds only its latest commands in memory."""

import gc

import pytest

import shosa
from shosa.commands import Say
from shosa.journal import past


def talk(lines):
    stage = shosa.Stage()
    journal, hana = stage.keep_journal(), stage.add_agent("hana")
    stage.perform('<bml id="b"><head id="h" lexeme="NOD"/></bml>')
    for line in range(lines):
        hana.say(f"Long run {line}")
        stage.step(0.1)
    return stage, journal


def lines_in_memory():
    gc.collect()
    held = [each for holder in gc.get_objects() for each in gc.get_referents(holder)]
    return len({id(each) for each in held if type(each) is Say and "Long run" in repr(each)})


@pytest.mark.parametrize("disk_is_full", [False, True])
def test_old_commands_leave_memory_and_a_later_recording_has_them_all(
    tmp_path, monkeypatch, disk_is_full
):
    def refuse(**_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(past, "MOST_IN_MEMORY", 12)
        if disk_is_full:
            patch.setattr(past.tempfile, "TemporaryFile", refuse)
        stage, journal = talk(30)
    assert lines_in_memory() == 30 if disk_is_full else lines_in_memory() < 12
    journal.save_recent(tmp_path / "a.shosa", overwrite=False)
    recording = shosa.open_recording(tmp_path / "a.shosa")
    recording.seek(recording.duration)
    assert recording.exact
    assert (recording.agents["hana"].positions == stage.agents["hana"].positions).all()
