"""The commands and their arguments."""

import re
import secrets
from pathlib import Path
from typing import Annotated

import typer

from shosa.cli import output
from shosa.cli.export import export
from shosa.errors import BadValueError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
verb_app = typer.Typer(help="Work with verbs.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(verb_app, name="verb")
app.command()(export)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    scene: Annotated[str, typer.Option(help="room, floor, or a scene file.")] = "room",
    verb: Annotated[
        list[Path] | None, typer.Option(help="A verb file to load; repeatable.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the idle motion's variation.")] = None,
    quality: Annotated[str, typer.Option(help="auto, low, medium or high.")] = "auto",
    size: Annotated[str | None, typer.Option(help="The window's size, such as 1600x900.")] = None,
    scale: Annotated[
        float | None, typer.Option(help="The size of the panels, 0.5 to 4; else the desktop's.")
    ] = None,
) -> None:
    """Virtual agents that gesture with feeling, yield to interruption and walk where you click.

    With no command, opens the window.
    """
    if context.invoked_subcommand:
        return
    if scale is not None and not 0.5 <= scale <= 4:
        raise BadValueError(f"--scale must be from 0.5 to 4, not {scale}")
    pixels = _size(size) if size is not None else None
    from shosa.ui.window import Launch, run

    seed = secrets.randbits(31) if seed is None else seed
    run(Launch(scene, seed, verb or (), pixels, scale, quality))


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d{1,5})\s*[xX×,]\s*(\d{1,5})\s*", text)):
        raise BadValueError(f"--size must be a width and height such as 1600x900, not {text!r}")
    return int(sides[1]), int(sides[2])


@verb_app.command()
def sheet(
    name: Annotated[str, typer.Argument(help="A built-in verb's name, or a verb file.")],
    out: Annotated[Path, typer.Argument(help="The picture to write: .png or .jpg.")],
    character: Annotated[str, typer.Option(help="hana or ren.")] = "hana",
    angle: Annotated[str, typer.Option(help="front, three-quarter or side.")] = "front",
) -> None:
    """Draw a verb across its phases and adverbs. It needs no display."""
    output.check_picture_path(out)
    with output.working(f"Drawing {name}"):
        from shosa.view.sheet import draw_sheet

        picture = draw_sheet(name, character=character, angle=angle)
    output.save_picture(picture, out)
    typer.echo(f"Wrote {out}")
