"""`shosa serve` as a process of its own, with the manual's client."""

import contextlib
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

from websockets.sync.client import connect

import shosa

MANUAL = Path(__file__).parents[2] / "docs" / "socket.md"
BML = '<bml id="b" characterId="ren"><gesture id="g" lexeme="nod"/></bml>'


def test_the_manuals_client_talks_gestures_and_barges_in_and_it_is_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[0]
    words = ["serve", "--port", "0", "--record", str(tmp_path / "served.shosa")]
    with subprocess.Popen(
        [sys.executable, "-m", "shosa", *words], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip()
            said = subprocess.check_output(
                [sys.executable, "-c", client, address], text=True, timeout=120
            )
            with connect(address) as socket:
                socket.send(BML)
                while json.loads(socket.recv(60)).get("name") != "b:g:stroke":
                    pass
        finally:
            server.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.wait(60)
            server.kill()
    assert said.startswith("She had said: Hello! Let me") and "start" not in said
    assert server.returncode == 0
    recording = shosa.open_recording(tmp_path / "served.shosa")
    assert recording.exact and not recording.notice
