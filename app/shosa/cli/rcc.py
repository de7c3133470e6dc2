"""`shosa rcc`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shosa.cli import output
from shosa.errors import BadValueError

if TYPE_CHECKING:
    from shosa.measures.lab.runner import Outcome

MOST_JOBS = 256


def _many(metavar: str, about: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"{about} Repeatable.")


def rcc(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For rcc.csv, rcc.png and report.html.")
    ] = None,
    walker: Annotated[list[str] | None, _many("NAME", "By default, all five.")] = None,
    motions: Annotated[list[str] | None, _many("PATH", "A clip, folder or fetched set.")] = None,
    only: Annotated[list[str] | None, _many("PATTERNS", "Use only clips named so.")] = None,
    setting: Annotated[list[str] | None, _many("NAME=VALUE", "A parameter.", "--set")] = None,
    parameters: Annotated[
        bool, typer.Option("--parameters", help="List each walker's parameters.")
    ] = False,
    gaits: Annotated[bool, typer.Option("--gaits", help="Compare walking with running.")] = False,
    sweep: Annotated[
        str | None, typer.Option(metavar="NAME[=VALUES]", help="Try a parameter's values.")
    ] = None,
    drop: Annotated[list[str] | None, _many("NAME=PATTERNS", "Try without these clips.")] = None,
    side: Annotated[
        str | None, typer.Option(help="left, right or both: a polar plot by the goal's bearing.")
    ] = None,
    gestures: Annotated[
        bool, typer.Option("--gestures", help="Measure each kind of transition instead.")
    ] = False,
    controller: Annotated[list[str] | None, _many("FILE.py[:CLASS]", "Run your own.")] = None,
    log: Annotated[list[Path] | None, _many("CSV", "time,x,z,heading,goal_x,goal_z.")] = None,
    degrees: Annotated[bool, typer.Option("--degrees", help="A log's heading is in them.")] = False,
    z_up: Annotated[bool, typer.Option("--z-up", help="A log's floor is x and y.")] = False,
    unit: Annotated[
        str, typer.Option(help="Of a log's lengths: m, cm, mm, in, ft and so on.")
    ] = "m",
    column: Annotated[list[str] | None, _many("OURS=ITS", "A log's name for a column.")] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score only this agent of a log.")
    ] = None,
    tau: Annotated[list[str] | None, _many("SECONDS", "Between goals, as in 1,2,5.")] = None,
    frames: Annotated[int, typer.Option(help="For each τ.")] = 100_000,
    facing: Annotated[str, typer.Option(help="stride or pelvis.")] = "stride",
    seed: Annotated[int, typer.Option(help="Of the goals.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=MOST_JOBS, help="Processes; by default one a core.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that are not an earlier report.")
    ] = False,
) -> None:
    """Measure the responsiveness of walkers, your own controller, or any engine's log."""
    if parameters:
        _list_parameters()
        return
    asked = {
        "gaits": gaits,
        "sweep": sweep is not None,
        "drop": drop,
        "sides": side is not None,
        "gestures": gestures,
    }
    experiments = [name for name in asked if asked[name]]
    if len(experiments) > 1:
        raise BadValueError("give only one of --gaits, --sweep, --drop, --side and --gestures")
    if out is None:
        raise BadValueError("give a folder for the results, as in: shosa rcc --out results")
    from shosa.formats.logs.reader import LogFormat
    from shosa.measures.lab import report, request, runner

    columns = [pair for text in column or () for pair in text.split(",")]
    wanted = request.Request(
        experiment=experiments[0] if experiments else "compare",
        walkers=request.words(" ".join(walker or ())),
        motions=tuple(motions or ()),
        only=request.words(" ".join(only or ())),
        settings=request.settings(setting or ()),
        logs=tuple(log or ()),
        log_format=LogFormat(
            degrees, z_up, unit, request.pairs("--column", columns, "time=t"), agent
        ),
        controllers=tuple(controller or ()),
        sweep=sweep or "",
        drops=tuple(drop or ()),
        side="both" if side is None else side,
        taus=request.numbers("--tau", " ".join(tau or ())),
        frames=frames,
        facing=facing,
        seed=seed,
    )
    report.check_folder(out, wanted, force=force)
    with output.progress() as tell:
        outcome = runner.run(wanted, tell, jobs)
        tell("Writing the report", 1.0)
        written = report.write_report(outcome, out, force=force)
    _print(outcome)
    typer.echo(f"Wrote {', '.join(path.name for path in written)} in {out}")


def _print(outcome: "Outcome") -> None:
    from shosa.measures.lab import findings

    table = findings.table(outcome)
    widths = [max(map(len, column)) for column in zip(table.heads, *table.rows, strict=True)]
    for name, *cells in (table.heads, *table.rows):
        figures = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        typer.echo("  ".join([name.ljust(widths[0]), *figures]))
    facings = dict.fromkeys(s.point.facing for result in outcome.results for s in result.scores)
    typer.echo("\n".join([f"\nFacing: {', '.join(facings)}.", *findings.sentences(outcome)]))


def _list_parameters() -> None:
    from shosa.locomotion.kinds import WALKERS

    for name, kind in WALKERS.items():
        typer.echo(f"{name}: {kind.about}")
        for key, each in kind.parameters.items():
            span = f"{each.usual:g} ({each.least:g} to {each.most:g})"
            typer.echo(f"  {key:16}{span:24}{each.about}")
