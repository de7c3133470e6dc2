"""The speech worker keeps onnxruntime's telemetry off."""

import json
import os
import subprocess
import sys

from stand_in_voice import make_voice

# It stops before onnxruntime would start with its telemetry on, so a failure sends nothing.
WATCHED_WORKER = """
import os, runpy, sys

def watch(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime"):
        if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            os._exit(3)
    elif event.startswith("socket."):
        os._exit(4)

sys.addaudithook(watch)
runpy.run_module("shosa.speech.speaker", run_name="__main__")
"""


def test_speaking_starts_no_telemetry_and_leaves_nothing_at_home(tmp_path):
    (home := tmp_path / "home").mkdir()
    job = {"model": str(make_voice(tmp_path) / "hum.onnx"), "text": "Hello", "lexicon": {}}
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    worker = subprocess.run(
        [sys.executable, "-c", WATCHED_WORKER],
        input=json.dumps(job),
        env=environment | {"HOME": str(home)},
        capture_output=True,
        text=True,
    )
    assert worker.returncode == 0, worker.stderr
    assert not isinstance(json.loads(worker.stdout), str)  # which would be a complaint
    assert not list(home.iterdir())
