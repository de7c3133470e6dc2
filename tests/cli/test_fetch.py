import hashlib
import http.server
import re
import threading

import pytest
import typer
from typer.testing import CliRunner

from shosa import ShosaError
from shosa.cli.fetch import fetch
from shosa.formats import sets
from shosa.speech import voices

FILES = {"a walk.bvh": b"walk " * 30_000, "run.bvh": b"run " * 100}
SHIPPED = sets.catalogue()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2].replace("%20", " ")
        self.server.asked.append(self.path)
        faults, data = self.server.faults.get(name, []), FILES[name]
        fault = faults.pop(0) if faults else None
        if isinstance(fault, int):
            return self.send_error(fault)
        data = {"wrong": data.upper(), "long": data * 50}.get(fault, data)
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if fault == "cut" else data)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """On the loopback, with a catalogue that leads only there."""
    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.faults, server.url = [], {}, f"http://127.0.0.1:{server.server_port}"
    lines = ["format = 1", "about = 'Steps'", "licence = 'CC0'", "credit = 'By a tester'"]
    lines += [f"url = '{server.url}/pinned/'", "[files]"]
    for name, data in FILES.items():
        digest = hashlib.sha256(data).hexdigest()
        lines.append(f"'{name}' = {{ bytes = {len(data)}, sha256 = '{digest}' }}")
    (tmp_path / "free.toml").write_text("\n".join(lines))
    (tmp_path / "bound.toml").write_text("\n".join(["non_commercial = true", *lines]))
    monkeypatch.setattr(sets, "CATALOGUE", tmp_path)
    monkeypatch.setattr(sets, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def run(*arguments):
    app = typer.Typer()
    app.command()(fetch)
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def held(name):
    return {f.name: f.read_bytes() for f in sets.folder_of(name).iterdir() if f.suffix != ".txt"}


def test_listing_shows_licences_and_asks_nothing_of_the_server(server):
    listing = run()
    assert all(words in listing for words in ("free:", "CC0", "By a tester", "NON-COMMERCIAL"))
    assert not server.asked and sets.fetched_sets() == {}


def test_the_voices_arrive_in_their_own_folder(server, tmp_path, monkeypatch):
    monkeypatch.setattr(voices, "catalogue", lambda: sets.set_named("free"))
    monkeypatch.setattr(voices, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.delenv("SHOSA_VOICES")
    assert "Fetched voices" in run("voices")
    assert (tmp_path / "cache" / "voices" / "run.bvh").read_bytes() == FILES["run.bvh"]


def test_a_set_arrives_whole_with_its_credit_and_only_once(server):
    said = run("free")
    assert said.index("CC0") < said.index("Fetched") and held("free") == FILES
    assert sets.fetched_sets() == {"free": sets.folder_of("free")}
    assert "By a tester" in (sets.folder_of("free") / "CREDITS.txt").read_text()
    run("free")
    assert len(server.asked) == len(FILES)


def test_progress_rises_to_the_size_of_the_set():
    reports = []
    sets.fetch_set("free", report=lambda file, done: reports.append(done))
    assert reports == sorted(reports) and reports[0] < len(FILES["a walk.bvh"])
    assert reports[-1] == sum(map(len, FILES.values()))


def test_a_non_commercial_set_must_be_accepted(server):
    with pytest.raises(ShosaError, match="--yes"):
        run("bound")
    assert not server.asked
    run("bound", "--yes")
    assert held("bound") == FILES


def test_passing_faults_are_retried(server):
    server.faults = {"a walk.bvh": ["cut", 503], "run.bvh": ["wrong"]}
    run("free")
    assert held("free") == FILES and len(server.asked) == 5


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [("cut", "cut short", 3), ("wrong", "SHA-256", 3), ("long", "SHA-256", 3), (404, "404", 1)],
)
def test_a_lasting_fault_is_named_and_a_second_run_fetches_the_rest(server, fault, cause, tries):
    server.faults = {"run.bvh": [fault] * tries}
    with pytest.raises(ShosaError, match=rf"run.bvh: .*{cause}"):
        run("free")
    assert list(held("free")) == ["a walk.bvh"] and sets.fetched_sets() == {}
    run("free")
    assert held("free") == FILES and len(server.asked) == 2 + tries


def test_a_damaged_file_is_fetched_again_from_a_mirror(server):
    (sets.fetch_set("free") / "run.bvh").write_bytes(b"")
    assert sets.fetched_sets() == {}
    run("free", "--mirror", server.url + "/other")
    assert held("free") == FILES and server.asked[-1] == "/other/run.bvh"


def test_an_unknown_set_lists_the_known():
    with pytest.raises(ShosaError, match="choose from: bound, free"):
        run("ballet")


def test_the_shipped_sets_are_pinned_to_commits_and_hashes():
    assert [name for name, each in SHIPPED.items() if each.non_commercial] == ["bandai"]
    for motions in SHIPPED.values():
        assert motions.url.startswith("https://") and len(motions.url.split("/")[5]) == 40
        assert all(len(entry.sha256) == 64 for entry in motions.files.values())


def test_every_download_is_pinned_to_a_commit():
    for each in (*SHIPPED.values(), voices.catalogue()):
        assert re.search("/[0-9a-f]{40}/", each.url)
