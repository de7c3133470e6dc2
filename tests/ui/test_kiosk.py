import contextlib
import json
import time

import numpy as np
from websockets.sync.client import connect

from shosa.paths import settings_folder
from shosa.remote.link import Link
from shosa.remote.server import Server

GREEN = (0, 177, 64)


def test_a_kiosk_shows_only_the_agent_and_subtitles_and_passes_notices_on(start, caplog):
    options = {"scene": "solo", "character": "ren", "shot": "waist", "background": "#00b140"}
    with (
        contextlib.closing(Server(0, "open sesame")) as server,
        start(kiosk=True, size=(480, 200), link=Link(server), **options) as user,
        connect(server.url, proxy=None) as client,
    ):
        user.click((60, 190))
        user.press("1")
        assert user.session.probe.goal is None and not user.playing
        assert list(user.session.stage.agents) == ["hana"]

        def drawn_beside_the_agent():
            pixels = np.asarray(user.window.view.screenshot())
            return np.flatnonzero((pixels[:, np.r_[:160, 320:480]] != GREEN).any(axis=(1, 2)))

        assert not len(drawn_beside_the_agent())
        speech = "<speech id='s'><text>Welcome to the kiosk, where I do the talking</text></speech>"
        client.send(f"<bml id='b'><gaze id='g' target='moon'/>{speech}</bml>")
        while not any(each.inbox for each in server.clients):
            time.sleep(0.01)
        user.wait(frames=2)
        assert drawn_beside_the_agent().min() > 120
        while (message := json.loads(client.recv(30)))["type"] != "notice":
            pass
        assert "moon" in message["text"] and "moon" in caplog.text and not user.session.notice
    assert not (settings_folder() / "settings.json").exists()
