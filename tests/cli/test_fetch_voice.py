"""`shosa fetch` of a voice by its name, from a server on the loopback that answers as the hub."""

import hashlib
import http.server
import threading

import msgspec
import pytest
import typer
from typer.testing import CliRunner

from shosa import ShosaError
from shosa.cli.fetch import fetch
from shosa.speech import voices

NAME, HOME = "pt_PT-tugão-x_low", "/pinned/pt/pt_PT/tug%C3%A3o/x_low/"
MODEL, SETTINGS = "pt_PT-tug%C3%A3o-x_low.onnx", "pt_PT-tug%C3%A3o-x_low.onnx.json"
FILES = {MODEL: b"weights " * 20_000, SETTINGS: b'{"a": 1}', "MODEL_CARD": b"* License: CC0\x1b\n"}


class Hub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix(HOME).removeprefix("/store/")
        if name not in self.server.files:
            return self.send_error(404)
        data, is_stored = self.server.files[name], self.path.startswith("/store/")
        redirects = name == MODEL and not is_stored
        blob = hashlib.sha1(b"blob %d\0%s" % (len(FILES[name]), FILES[name]))
        self.send_response(302 if redirects else 200)
        if self.server.gives_hashes and not is_stored:
            self.send_header("X-Repo-Commit", "pinned")
            tag = hashlib.sha256(FILES[name]) if redirects else blob
            self.send_header("X-Linked-ETag" if redirects else "ETag", f'"{tag.hexdigest()}"')
        if redirects:
            self.send_header("Location", f"/store/{name}")
        if is_stored:
            self.send_header("ETag", f'"{"0" * 64}"')  # the store's own, which is no SHA-256
        self.send_header("Content-Length", "0" if redirects else str(len(data)))
        self.end_headers()
        if self.command == "GET" and not redirects:
            self.wfile.write(data)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    hub = http.server.HTTPServer(("127.0.0.1", 0), Hub)
    hub.files, hub.gives_hashes = dict(FILES), True
    url = f"http://127.0.0.1:{hub.server_port}/pinned/"
    catalogue = msgspec.structs.replace(voices.catalogue(), url=url)
    monkeypatch.setattr(voices, "catalogue", lambda: catalogue)
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    monkeypatch.setenv("SHOSA_VOICES", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
    yield hub
    hub.shutdown()
    hub.server_close()


def run(*arguments):
    app = typer.Typer()
    app.command()(fetch)
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def test_a_voice_arrives_after_its_model_card(tmp_path):
    said = run(NAME)
    assert said.index("License: CC0\n") < said.index("Fetched") and "not checked" not in said
    assert voices.models_in(tmp_path)[NAME].read_bytes() == FILES[MODEL]
    assert "CC0" in (tmp_path / f"{NAME}.CREDITS.txt").read_text("utf-8")
    assert "fetched to" not in run().partition("voices:")[2]  # the usual ones are not


def test_a_missing_card_or_hash_is_said(hub, tmp_path):
    hub.gives_hashes = False
    del hub.files["MODEL_CARD"]
    said = run(NAME)
    assert "Licence: Unknown" in said and "not checked" in said
    assert list(voices.models_in(tmp_path)) == [NAME]


@pytest.mark.parametrize("file", FILES)
def test_a_wrong_file_leaves_no_voice(hub, tmp_path, file):
    hub.files[file] = FILES[file].upper()
    with pytest.raises(ShosaError, match="not the expected file"):
        run(NAME)
    assert {each.suffix for each in tmp_path.iterdir()} <= {".json", ".txt"}


@pytest.mark.parametrize("name", ["en_US-nobody-low", "en_US-lessac", "en_US-../x-low"])
def test_an_unknown_name_is_explained_and_writes_nothing(tmp_path, name):
    with pytest.raises(ShosaError, match="LANGUAGE-NAME-QUALITY"):
        run(name)
    assert not list(tmp_path.iterdir())
