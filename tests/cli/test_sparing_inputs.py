"""Even with --force, `convert` and `export` write over nothing that they read."""

from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import shosa
from formats.characters.mannequin import Mannequin
from importing.gltf_files import animated
from importing.performer import acclaim, bvh
from importing.rigs import PLAIN
from shosa.cli.convert import convert
from shosa.cli.export import export

APP = typer.Typer()
APP.command()(convert)
APP.command()(export)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gltf, (asf, amc) = animated(PLAIN), acclaim(PLAIN)
    gltf.save(Path("moves.gltf"), uri="moves.bin")
    Path("moves.bin").write_bytes(gltf.data)
    Mannequin().save(Path("own.gltf"), side_file="own.bin")
    texts = {"in.bvh": bvh(PLAIN), "a.amc": amc, "a.asf": asf, "in.mapping.toml": "format = 1"}
    for name, text in texts.items():
        Path(name).write_text(text)


def assert_spared(line, victim, link):
    before = Path(victim).read_bytes()
    getattr(Path("out.bvh"), link)(victim)
    with pytest.raises(shosa.ShosaError, match=f"would replace the input .*{victim}"):
        CliRunner().invoke(APP, [*line.split(), "--force"], catch_exceptions=False)
    assert Path(victim).read_bytes() == before


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize(
    ("source", "victim"),
    [
        ("in.bvh", "in.bvh"),
        ("in.bvh", "in.mapping.toml"),
        ("a.amc", "a.asf"),
        ("moves.gltf", "moves.bin"),
        ("in.bvh --character own.gltf", "own.gltf"),
        ("in.bvh --character own.gltf", "own.bin"),
    ],
)
def test_convert_spares_its_inputs_and_their_side_files(source, victim, link):
    assert_spared(f"convert {source} out.bvh", victim, link)


@pytest.mark.parametrize("victim", ["a.shosa", "own.bin", "in.bvh", "in.mapping.toml"])
def test_export_spares_the_files_that_its_recording_needs(victim):
    with shosa.Stage(record="a.shosa") as stage:
        stage.add_agent("guest", character="own.gltf").play(stage.load_clip("in.bvh"))
        stage.step(0.1)
    Path("sub").mkdir()
    assert_spared("export a.shosa sub/../out.bvh", victim, "symlink_to")
