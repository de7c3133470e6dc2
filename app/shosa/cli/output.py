"""Progress on the terminal."""

import contextlib
from collections.abc import Callable, Iterator

import typer

from shosa.signals import INTERRUPTED


@contextlib.contextmanager
def working(task: str) -> Iterator[None]:
    """Show a spinner, where there is a terminal to show it on."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(f"{task} (a first run also compiles, for about 20 s)")):
        yield


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """A bar, to be told the task and the share done. Ctrl-C within it ends the program."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress, SpinnerColumn

    console, columns = Console(stderr=True), (SpinnerColumn(), *Progress.get_default_columns())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    row = bar.add_task("Starting", total=1.0)

    def tell(task: str, share: float) -> None:
        if share < bar.tasks[0].completed:
            bar.reset(row)
        bar.update(row, description=escape(task), completed=share)

    try:
        with bar:
            yield tell
    except KeyboardInterrupt:
        typer.echo("shosa: cancelled; nothing was written", err=True)
        raise typer.Exit(INTERRUPTED) from None
