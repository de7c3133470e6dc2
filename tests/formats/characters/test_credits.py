"""A character's credit goes with it into an export, and its terms can stop one."""

import json
import struct
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import shosa
from formats.characters.mannequin import Mannequin
from importing.performer import bvh
from importing.rigs import PLAIN
from shosa.cli.convert import convert
from shosa.cli.export import export
from shosa.cli.inspect import inspect

APP = typer.Typer()
for command in (convert, export, inspect):
    APP.command()(command)

FREE = {"allowRedistribution": True, "modification": "allowModificationRedistribution"}
HUB = "https://hub.vroid.com/license?credit=necessary&modification={}&redistribution={}"
COMMANDS = ["export a.shosa out.glb", "convert in.bvh out.glb --character own.vrm"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.bvh").write_text(bvh(PLAIN))


def run(line):
    result = CliRunner().invoke(APP, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def avatar(version, **meta):
    figure = Mannequin()
    figure.as_vrm(version, meta=meta)
    return figure


def record(**characters):
    with shosa.Stage(record="a.shosa") as stage:
        for place, (name, path) in enumerate(characters.items()):
            stage.add_agent(name, character=path, at=(place, 0))
        stage.step(0.1)


def asset(path):
    data = Path(path).read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["asset"]


@pytest.mark.parametrize(
    ("version", "meta", "forbids"),
    [
        (1, FREE, ()),
        (1, {}, ("redistribution", "change")),
        (1, FREE | {"allowRedistribution": False}, ("redistribution",)),
        (1, FREE | {"modification": "prohibited"}, ("change",)),
        (1, FREE | {"modification": "allowModification"}, ("redistribution of a changed copy",)),
        (0, {"licenseName": "CC_BY_NC_SA"}, ()),
        (0, {"licenseName": "Redistribution_Prohibited"}, ("redistribution",)),
        (0, {"licenseName": "CC_BY_NC_ND"}, ("redistribution of a changed copy",)),
        (0, {"licenseName": "Other", "otherLicenseUrl": HUB.format("allow", "allow")}, ()),
        (0, {"otherLicenseUrl": HUB.format("disallow", "allow")}, ("change",)),
        (0, {"otherPermissionUrl": HUB.format("allow", "disallow")}, ("redistribution",)),
        (0, {"licenseName": {"a": 1}, "author": [None, 3, []]}, ()),
    ],
)
def test_what_the_terms_forbid(load, version, meta, forbids):
    assert load(avatar(version, **meta), ".vrm").credit.forbids == forbids


@pytest.mark.parametrize("command", COMMANDS)
def test_a_body_that_may_not_be_passed_on_needs_permission_and_keeps_its_terms(command):
    avatar(1, authors=["Aoi", "葵"], copyrightInformation="© Aoi").save(Path("own.vrm"))
    record(guest="own.vrm")
    said = run("inspect own.vrm")
    assert "Author Aoi, 葵 Copyright © Aoi" in said and "Redistribution forbidden" in said
    with pytest.raises(shosa.ShosaError, match=r"own, by Aoi, 葵, forbid .*--have-permission"):
        run(f"{command} --force")
    assert not Path("out.glb").exists()
    run(command.replace("out.glb", "out.bvh"))
    run(f"{command} --have-permission")
    assert "Author: Aoi, 葵; Copyright: © Aoi" in asset("out.glb")["copyright"]
    with pytest.raises(shosa.ShosaError, match="forbid redistribution and change"):
        run("convert in.bvh again.glb --character out.glb")


def test_every_character_of_an_export_is_credited_once_and_only_those_are_asked_about():
    plain = Mannequin()
    plain.json["asset"] |= {"copyright": "Plain Ltd", "extras": {"license": "CC-BY-4.0"}}
    plain.save(Path("plain.glb"))
    avatar(0, author="Aoi", licenseName="CC_BY_ND").save(Path("own.vrm"))
    record(one="plain.glb", two="plain.glb", guest="own.vrm")
    run("export a.shosa one.glb --agent one")
    assert asset("one.glb")["copyright"] == "Plain Ltd; Licence: CC-BY-4.0"
    run("export a.shosa all.glb --have-permission")
    assert asset("all.glb")["copyright"].splitlines() == [
        "Plain Ltd; Licence: CC-BY-4.0",
        "Author: Aoi; Licence: CC_BY_ND",
    ]
