"""`shosa serve`."""

import contextlib
import os
import secrets
from pathlib import Path
from typing import Annotated

import typer

from shosa import signals
from shosa.cli import output
from shosa.errors import BadValueError
from shosa.overwriting import check_output

PORT = 8642


def serve(
    window: Annotated[bool, typer.Option("--window", help="Show the stage as well.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 is any free one.")] = PORT,
    origin: Annotated[
        list[str] | None, typer.Option(help="A web page's origin to let in; repeatable.")
    ] = None,
    scene: Annotated[str, typer.Option(help="room, floor, or a scene file.")] = "room",
    character: Annotated[str | None, typer.Option(help="For the first agent.")] = None,
    walker: Annotated[str, typer.Option(help="How the agents walk.")] = "steps",
    motions: Annotated[
        list[str] | None, typer.Option(help="Clips for that walker; repeatable.")
    ] = None,
    verb: Annotated[list[Path] | None, typer.Option(help="A verb file; repeatable.")] = None,
    voices: Annotated[Path | None, typer.Option(help="Piper voices, for --window.")] = None,
    record: Annotated[Path | None, typer.Option(help="Record to this .shosa file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --record replace a file.")] = False,
    seed: Annotated[int, typer.Option(help="Of the idle motion's variation.")] = 0,
) -> None:
    """Take commands and BML over a WebSocket on this machine.

    It prints the address to connect to, with a new token, or with the one in SHOSA_TOKEN.
    """
    from shosa.remote.link import Link
    from shosa.remote.server import Server

    if voices and not window:
        raise BadValueError("only the window plays sound, so --voices needs --window")
    if record:
        inputs = scene, character, *(motions or ()), *(verb or ())
        check_output(record, inputs, force=True)  # the recorder refuses other files
    token = os.environ.get("SHOSA_TOKEN") or secrets.token_urlsafe(18)
    with contextlib.closing(Server(port, token, origin or ())) as server:
        if window:
            from shosa.ui.launch import Launch, run

            typer.echo(server.url)
            run(
                Launch(
                    scene,
                    character,
                    walker,
                    motions or (),
                    seed=seed,
                    verbs=verb or (),
                    voices=voices,
                    record=record,
                    overwrite=force,
                    link=Link(server),
                )
            )
            return
        from shosa.journal.writer import check_free
        from shosa.locomotion.spec import choose
        from shosa.remote.headless import keep_time
        from shosa.stage.casting import add_cast
        from shosa.stage.stage import Stage

        if record:
            check_free(record, overwrite=force)
        with Stage(scene, seed) as stage:
            journal = stage.keep_journal() if record else None
            with output.working("Setting the stage"):
                for path in verb or ():
                    stage.load_verb(path)
                add_cast(stage, character, choose(walker, motions))
                stage.bodies()
            if journal and record:
                journal.start(record, overwrite=force)
            requests: list[bool] = []
            signals.on_request(lambda: requests.append(True))
            typer.echo(server.url)
            keep_time(stage, Link(server), lambda: not requests)
