"""The commands and their arguments."""

from pathlib import Path
from typing import Annotated

import typer

from shosa.cli import output

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
verb_app = typer.Typer(help="Work with verbs.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(verb_app, name="verb")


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
