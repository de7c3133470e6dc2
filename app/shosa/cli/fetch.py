"""`shosa fetch`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from shosa.cli import output
from shosa.cli.output import INTERRUPTED
from shosa.errors import ShosaError


def fetch(
    name: Annotated[
        str | None, typer.Argument(metavar="[SET]", help="With none, the sets are listed.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Accept a non-commercial licence.")] = False,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Another folder that has the same files.")
    ] = None,
) -> None:
    """Download a ready-made set of captures into the cache, after showing its licence."""
    from shosa.formats import sets

    fetched = sets.fetched_sets()
    for each, motions in ({name: sets.set_named(name)} if name else sets.catalogue()).items():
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
        folder = _fetch_with_progress(name, motions.size, mirror)
        typer.echo(f"Fetched {name} to {folder}")
        with output.working("Building its verbs"):
            from shosa.verbs.captured.recipes import build_verbs

            verbs = build_verbs(name, folder)
    except KeyboardInterrupt:
        typer.echo("shosa: cancelled; run it again to fetch the rest", err=True)
        raise typer.Exit(INTERRUPTED) from None
    for verb in verbs:
        typer.echo(f"Verb: {verb}")


def _fetch_with_progress(name: str, size: int, mirror: str | None) -> Path:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

    from shosa.formats.sets import fetch_set

    console = Console(stderr=True)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("Connecting", total=size)

        def report(file: str, done: int) -> None:
            bar.update(row, description=file, completed=done)

        return fetch_set(name, mirror=mirror, report=report)
