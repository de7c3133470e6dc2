"""`shosa fetch`."""

import functools
import re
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
        typer.Argument(
            metavar="[NAME]",
            help="A set, voices, or a Piper voice such as en_GB-cori-high. With none, a list.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Accept a non-commercial licence.")] = False,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Another folder that has the same files.")
    ] = None,
) -> None:
    """Download a set of captures, or voices, into the cache, after showing the licence."""
    from shosa.formats import sets
    from shosa.speech import named_voices, voices

    fetched, known = sets.fetched_sets(), sets.catalogue() | {VOICES: voices.catalogue()}
    is_a_voice = name not in known and bool(re.match(r"(?i)[a-z]{2,3}[_-][a-z]{2}-", name or ""))
    if name and is_a_voice:
        known[name] = named_voices.look_up(name, mirror)
    name = name and choice("set", name, known)
    if all((voices.usual_folder() / file).is_file() for file in known[VOICES].files):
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
        typer.echo(f"Any other voice: shosa fetch en_GB-cori-high. They are at {named_voices.LIST}")
        return
    if motions.non_commercial and not yes and name not in fetched:
        if not sys.stdin.isatty():
            raise ShosaError(f"{name} is for non-commercial use only; accept that with --yes")
        typer.confirm("Use it for non-commercial purposes only?", abort=True)
    try:
        fetching = voices.fetch if name == VOICES else functools.partial(sets.fetch_set, name)
        if is_a_voice:
            fetching = functools.partial(voices.fetch_named, name, motions)
            if not all(each.sha256 for each in motions.files.values()):
                typer.echo("The server gives no hash of this voice, so it is not checked.")
        folder = _with_progress(fetching, motions.size, mirror)
        typer.echo(f"Fetched {name} to {folder}")
        if name == VOICES or is_a_voice:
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
