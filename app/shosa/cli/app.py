"""The commands and their arguments."""

import secrets
from pathlib import Path
from typing import Annotated, Any

import typer

from shosa.cli.bench import bench
from shosa.cli.convert import convert
from shosa.cli.export import export, parse_size
from shosa.cli.fetch import fetch
from shosa.cli.inspect import inspect
from shosa.cli.rcc import rcc
from shosa.cli.serve import serve
from shosa.cli.verb import verb_app
from shosa.errors import BadValueError
from shosa.overwriting import check_output

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(verb_app, name="verb")
for subcommand in (export, inspect, convert, fetch, rcc, serve, bench):
    app.command()(subcommand)


Quality = Annotated[str | None, typer.Option(help="auto, low, medium or high.")]
Size = Annotated[str | None, typer.Option(help="The window's size, such as 1600x900.")]
Scale = Annotated[float | None, typer.Option(help="The size of the panels, from 0.5 to 4.")]


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    scene: Annotated[
        str | None, typer.Option(help="room, floor, maze, terrain, workshop, crowd, or a file.")
    ] = None,
    character: Annotated[
        str | None, typer.Option(help="hana, ren, or a glTF or VRM file, for the first agent.")
    ] = None,
    walker: Annotated[
        str | None, typer.Option(help="steps, matching, graph, coarse-graph or arcade.")
    ] = None,
    motions: Annotated[
        list[str] | None, typer.Option(help="A clip, folder or fetched set to move on; repeatable.")
    ] = None,
    log: Annotated[
        list[Path] | None, typer.Option(help="An engine's CSV log, for the overlay; repeatable.")
    ] = None,
    verb: Annotated[
        list[Path] | None, typer.Option(help="A verb file to load; repeatable.")
    ] = None,
    script: Annotated[Path | None, typer.Option(help="A BML file to perform, or tour.")] = None,
    voices: Annotated[Path | None, typer.Option(help="A folder of Piper voices.")] = None,
    choices: Annotated[
        bool, typer.Option("--choices", help="Show what the agent can do next, to pick from.")
    ] = False,
    mimic: Annotated[Path | None, typer.Option(help="A video for the agent to act out.")] = None,
    camera: Annotated[
        int | None,
        typer.Option(min=0, max=9, help="Act out what this camera sees; the first is 0."),
    ] = None,
    record: Annotated[Path | None, typer.Option(help="Record to this .shosa file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --record replace a file.")] = False,
    seed: Annotated[int | None, typer.Option(help="Fixes the idle motion's variation.")] = None,
    quality: Quality = None,
    size: Size = None,
    scale: Scale = None,
) -> None:
    """Virtual agents that gesture with feeling, yield to interruption and walk where you click.

    With no command, opens the window. What is left out is as it was last time.
    """
    if command := context.invoked_subcommand:
        if any(option not in (None, False) for option in context.params.values() if option != ()):
            raise BadValueError(f"put the options after {command!r}; see shosa {command} --help")
        return
    if record:
        inputs = scene, character, script, mimic, *(motions or ()), *(log or ()), *(verb or ())
        check_output(record, inputs, force=True)  # the recorder refuses other files
    _open(
        size,
        scale,
        seed,
        scene=scene,
        character=character,
        walker=walker,
        motions=motions or (),
        logs=log or (),
        verbs=verb or (),
        script=script,
        voices=voices,
        choices=choices,
        mimic=mimic,
        camera=camera,
        record=record,
        overwrite=force,
        quality=quality,
    )


@app.command()
def replay(
    recording: Annotated[Path, typer.Argument(help="A .shosa file.")],
    quality: Quality = None,
    size: Size = None,
    scale: Scale = None,
) -> None:
    """Open a recording in the window, with a timeline."""
    _open(size, scale, None, replay=recording, quality=quality)


def _open(size: str | None, scale: float | None, seed: int | None, **others: Any) -> None:
    if scale is not None and not 0.5 <= scale <= 4:
        raise BadValueError(f"--scale must be from 0.5 to 4, not {scale}")
    pixels = None if size is None else parse_size(size)
    from shosa.ui.launch import Launch, run

    seed = secrets.randbits(31) if seed is None else seed
    run(Launch(size=pixels, scale=scale, seed=seed, **others))
