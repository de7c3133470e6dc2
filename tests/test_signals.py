"""Each test is a small program that is asked to end at an awkward moment."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="about signals")

PROGRAM = """
import os, signal, time
from shosa import signals

def ctrl_c():
    os.killpg(0, signal.SIGINT)  # as a terminal does, to the workers too

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs inherit a deaf ear
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with signals.listening():
{}
        for _ in range(3000):
            time.sleep(0.01)
        print("it went on")
"""


@pytest.fixture
def run(tmp_path):
    def run(body):
        """Returns only when the workers, which share its output, have ended too."""
        script = tmp_path / "program.py"
        script.write_text(PROGRAM.format(textwrap.indent(textwrap.dedent(body), " " * 8)))
        options = {"capture_output": True, "text": True, "start_new_session": True, "timeout": 60}
        result = subprocess.run([sys.executable, script], **options)
        return result.returncode, result.stdout + result.stderr

    return run


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_tidying_up_is_not_cut_short_by_a_second_request(run, name):
    body = f"""
    try:
        signal.raise_signal(signal.{name})
    finally:
        signal.raise_signal(signal.{name})
        time.sleep(0.05)
        print("tidy")
    """
    assert run(body) == (130, "tidy\n")


def test_a_server_or_window_started_as_a_background_job_hears_sigint(run):
    body = """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    asked = []
    signals.on_request(lambda: asked.append(True))
    signal.raise_signal(signal.SIGINT)
    raise SystemExit(0 if asked else "unheard")
    """
    assert run(body) == (0, "")


def test_an_import_is_let_finish(run, tmp_path):
    (tmp_path / "slow.py").write_text("from __main__ import ctrl_c\nctrl_c()\nprint('whole')")
    assert run("import slow") == (130, "whole\n")


def test_ctrl_c_in_a_finaliser_is_not_lost(run):
    body = """
    class Thing:
        def __del__(self):
            ctrl_c()
    Thing()
    """
    assert run(body) == (130, "")


def test_a_worker_that_is_only_starting_is_silent_on_ctrl_c(run):
    body = """
    from shosa.workers import Worker
    signals.PATIENCE = 60
    signals.on_request(lambda: None)
    (worker := Worker(target=time.sleep, args=(0.1,))).start()
    while worker.is_alive():
        ctrl_c()
        time.sleep(0.01)
    raise SystemExit(worker.exitcode)
    """
    assert run(body) == (0, "")


def test_a_worker_ends_when_its_parent_is_killed(run):
    body = """
    from shosa.workers import Worker
    Worker(target=time.sleep, args=(600,)).start()
    signal.raise_signal(signal.SIGKILL)
    """
    assert run(body) == (-9, "")
