"""`shosa export`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from shosa.errors import BadValueError
from shosa.view.export.request import Request

INTERRUPTED = 130  # the exit status that shells give to Ctrl-C


def export(
    source: Annotated[Path, typer.Argument(help="A recording.")],
    out: Annotated[Path, typer.Argument(help="The file to write: .mp4, .gif, .png, .bvh or .glb.")],
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whom a .bvh or .glb holds, or the overlay measures."),
    ] = None,
    fps: Annotated[
        float | None, typer.Option(metavar="N", help="Frames a second: 30, or 20 for a .gif.")
    ] = None,
    at: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The instant of a .png; else the last.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="In pixels: 1280x720, or 720x405 for a .gif.")
    ] = None,
    rcc: Annotated[bool, typer.Option("--rcc", help="Draw the responsiveness overlay.")] = False,
    quality: Annotated[
        str | None,
        typer.Option(metavar="Q", help="high (the default), medium, or low for a draft."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")] = False,
) -> None:
    """Turn a recording into a video, a picture or a motion file.

    It needs no display. Ctrl-C cancels, and leaves no file.
    """
    pixels = None if size is None else parse_size(size)
    request = Request(source, out, agent, fps, at, pixels, rcc, quality, force)
    request.check()
    try:
        notices = _export_with_progress(request)
    except KeyboardInterrupt:
        typer.echo("shosa: cancelled; nothing was written", err=True)
        raise typer.Exit(INTERRUPTED) from None
    for notice in notices:
        typer.echo(notice, err=True)
    typer.echo(f"Wrote {out}")


def _export_with_progress(request: Request) -> list[str]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn

    console, columns = Console(stderr=True), (SpinnerColumn(), *Progress.get_default_columns())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("Starting", total=1.0)
        from shosa.view.export import job, outputs

        def report(task: str, share: float) -> None:
            if task != bar.tasks[0].description:
                bar.reset(row, description=task)
            bar.update(row, completed=share)

        job.stop_on_terminate()
        return outputs.export(request, report)


def parse_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d{1,5})\s*[xX×,]\s*(\d{1,5})\s*", text)):
        raise BadValueError(f"--size must be a width and height such as 1600x900, not {text!r}")
    return int(sides[1]), int(sides[2])
