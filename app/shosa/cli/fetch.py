"""`shosa fetch`."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from shosa.cli import output
from shosa.errors import ShosaError
from shosa.signals import INTERRUPTED
from shosa.vocabulary import choice

VOICES = "voices"


def fetch(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[SET]", help="A set, or voices. With none, all are listed."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Accept a non-commercial licence.")] = False,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Another folder that has the same files.")
    ] = None,
) -> None:
    """Download a set of captures, or the voices, into the cache, after showing the licence."""
    from shosa.formats import sets
    from shosa.speech import voices

    fetched, known = sets.fetched_sets(), sets.catalogue() | {VOICES: voices.catalogue()}
    name = name and choice("set", name, known)
    if voices.models_in(voices.usual_folder()):
        fetched[VOICES] = voices.usual_folder()
    for each, motions in ({name: known[name]} if name else known).items():
        state = f"; fetched to {fetched[each]}" if each in fetched else ""
        terms = "NON-COMMERCIAL USE ONLY. " if motions.non_commercial else ""
        typer.echo(
            f"{each}: {motions.about}\n"
            f"  {len(motions.files)} files, {motions.size / 1e6:.0f} MB{state}\n"
            f"  Licence: {terms}{motions.licence}\n"
            f"  Credit: {motions.credit}\n"
        )
    if not name:
        typer.echo("Download one with: shosa fetch SET")
        return
    if motions.non_commercial and not yes and name not in fetched:
        if not sys.stdin.isatty():
            raise ShosaError(f"{name} is for non-commercial use only; accept that with --yes")
        typer.confirm("Use it for non-commercial purposes only?", abort=True)
    try:
        fetching = voices.fetch if name == VOICES else functools.partial(sets.fetch_set, name)
        folder = _with_progress(fetching, motions.size, mirror)
        typer.echo(f"Fetched {name} to {folder}")
        if name == VOICES:
            if not voices.has_extra():
                typer.echo(f"But {voices.missing_extra()}", err=True)
            return
        with output.working("Building its verbs"):
            from shosa.verbs.captured.recipes import build_verbs

            verbs = build_verbs(name, folder)
    except KeyboardInterrupt:
        typer.echo("shosa: cancelled; run it again to fetch the rest", err=True)
        raise typer.Exit(INTERRUPTED) from None
    for verb in verbs:
        typer.echo(f"Verb: {verb}")


def _with_progress(fetching: Callable[..., Path], size: int, mirror: str | None) -> Path:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("Connecting", total=size)

        def report(file: str, done: int) -> None:
            bar.update(row, description=file, completed=done)

        return fetching(mirror=mirror, report=report)
