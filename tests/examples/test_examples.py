"""The examples, against servers on loopback ports that each test opens for itself."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import shosa
from shosa.remote.headless import keep_time
from shosa.remote.link import Link
from shosa.remote.server import Server

EXAMPLES = Path(__file__).parents[2] / "examples"
REPLIES = ["[happy] **Yes**, it is. " + "It goes on and on. " * 20, "Bye."]


@pytest.fixture
def served():
    """The address of a running stage, and the list to which its events are added."""
    stage, events, done = shosa.Stage(), [], threading.Event()
    stage.add_agent("hana").say("Warm."), stage.step(2.0)

    class Watched(Link):
        def tell(self, stage, new):
            events.extend(new), super().tell(stage, new)

    with contextlib.closing(Server(0, "open sesame")) as server:
        arguments = stage, Watched(server), lambda: not done.is_set()
        (frames := threading.Thread(target=keep_time, args=arguments)).start()
        yield server.url, events
        done.set(), frames.join()


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, asked["messages"]))
        self.send_response(200), self.end_headers()
        reply = REPLIES[len(self.server.asked) - 1]
        with contextlib.suppress(OSError):
            for first in range(0, len(reply), 3):
                chunk = {"choices": [{"delta": {"content": reply[first : first + 3]}}]}
                self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode()), time.sleep(0.03)
            self.wfile.write(b"data: [DONE]\n\n")


def test_the_chat_is_cut_off_by_a_new_line_and_tells_the_model_what_was_heard(served):
    address, events = served
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
        model.asked, api = [], f"http://127.0.0.1:{model.server_port}/v1"
        threading.Thread(target=model.serve_forever, daemon=True).start()
        command = [sys.executable, EXAMPLES / "chat.py", address, api, "any"]
        environment = {**os.environ, "no_proxy": "127.0.0.1", "OPENAI_API_KEY": "none"}
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as chat:
            print("Is it?", file=chat.stdin, flush=True)
            until = time.monotonic() + 60
            while time.monotonic() < until and "It" not in [each.name for each in events]:
                time.sleep(0.01)
            printed, _ = chat.communicate("Enough.\n", timeout=60)
        model.shutdown()
    path, (_, first, heard, second) = model.asked[1]
    assert (path, first["content"], second["content"]) == (
        "/v1/chat/completions",
        "Is it?",
        "Enough.",
    )
    assert heard["content"].startswith("Yes, it is.") and len(heard["content"]) < 100
    assert printed == f"Hana (interrupted): {heard['content']}\nHana (finished): Bye.\n"


@pytest.mark.skipif("PIPECAT_PYTHON" not in os.environ, reason="run: make test-pipecat")
def test_a_pipecat_pipeline_speaks_and_is_interrupted(served):
    address, events = served
    paths = os.pathsep.join(map(str, (EXAMPLES, Path(__file__).parents[1])))
    command = [os.environ["PIPECAT_PYTHON"], Path(__file__).with_name("pipecat_bot.py"), address]
    told = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": paths}, timeout=120)
    assert told.split() == [b"BotStartedSpeakingFrame", b"BotStoppedSpeakingFrame"] * 2
    first, second = (e for e in events if e.name == "speech" and e.kind != "started")
    assert first.kind == "interrupted" and 1 < first.seconds < 5
    assert first.message.startswith("Ah, ah") and len(first.message.split()) < 10
    assert (second.kind, second.message) == ("finished", "Ah, ah.")
    assert second.seconds == pytest.approx(1.2)
