"""The options of the window, which `shosa` and `shosa serve` share."""

import dataclasses
import functools
import gc
import inspect
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from shosa.errors import BadValueError
from shosa.overwriting import check_output

Quality = Annotated[str | None, Option(help="auto, low, medium or high.")]
Size = Annotated[str | None, Option(help="The window's size, such as 1600x900.")]
Scale = Annotated[float | None, Option(help="The size of the panels, from 0.5 to 4.")]
Character = Annotated[
    str | None, Option(help="hana, ren, or a glTF, VRM or FBX file, for the first agent.")
]
Shot = Annotated[str | None, Option(help="full, waist or head: keep an agent's face in frame.")]
Background = Annotated[
    str | None, Option(help="A colour, a picture or transparent, in place of the scenery.")
]


@dataclasses.dataclass(frozen=True)
class WindowOptions:
    scene: Annotated[
        str | None, Option(help="room, floor, solo, maze, terrain, workshop, crowd, or a file.")
    ] = None
    character: Character = None
    walker: Annotated[
        str | None, Option(help="steps, matching, graph, coarse-graph or arcade.")
    ] = None
    motions: Annotated[
        list[str] | None, Option(help="A clip, folder or fetched set to move on; repeatable.")
    ] = None
    log: Annotated[
        list[Path] | None, Option(help="An engine's CSV log, for the overlay; repeatable.")
    ] = None
    verb: Annotated[list[Path] | None, Option(help="A verb file to load; repeatable.")] = None
    script: Annotated[Path | None, Option(help="A BML file to perform, or tour.")] = None
    voices: Annotated[Path | None, Option(help="A folder of Piper voices.")] = None
    choices: Annotated[
        bool, Option("--choices", help="Show what the agent can do next, to pick from.")
    ] = False
    mimic: Annotated[Path | None, Option(help="A video for the agent to act out.")] = None
    camera: Annotated[
        int | None, Option(min=0, max=9, help="Act out what this camera sees; the first is 0.")
    ] = None
    record: Annotated[Path | None, Option(help="Record to this .shosa file.")] = None
    force: Annotated[bool, Option("--force", help="Let --record replace a file.")] = False
    seed: Annotated[int | None, Option(help="Fixes the idle motion's variation.")] = None
    quality: Quality = None
    size: Size = None
    scale: Scale = None
    kiosk: Annotated[
        bool, Option("--kiosk", help="Show only the stage and subtitles, and take no input.")
    ] = False
    fullscreen: Annotated[bool, Option("--fullscreen", help="Fill the screen.")] = False
    shot: Shot = None
    background: Background = None
    vmc: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Send an agent's body and face by VMC.")
    ] = None

    @property
    def need_a_window(self) -> bool:
        """Whether any is given that means nothing without one."""
        shown = self.log, self.mimic, self.camera, self.quality, self.size, self.scale
        given = any(each is not None for each in (*shown, self.shot, self.background))
        return given or self.choices or self.kiosk or self.fullscreen

    def spare_inputs(self) -> None:
        """Refuse to record over a file that another option names. The recorder refuses others."""
        if self.record:
            files = self.scene, self.character, self.script, self.mimic, self.background
            lists = *(self.motions or ()), *(self.log or ()), *(self.verb or ())
            check_output(self.record, (*files, *lists), force=True)

    def open_window(self, **more: Any) -> None:
        """Return when it is closed. `more` are other fields of `Launch`."""
        self.spare_inputs()
        if self.scale is not None and not 0.5 <= self.scale <= 4:
            raise BadValueError(f"--scale must be from 0.5 to 4, not {self.scale}")
        fields = dataclasses.asdict(self) | more
        fields["size"] = None if self.size is None else parse_size(self.size)
        fields["seed"] = secrets.randbits(31) if self.seed is None else self.seed
        fields["overwrite"] = fields.pop("force")
        for option, field in (("motions", "motions"), ("log", "logs"), ("verb", "verbs")):
            fields[field] = fields.pop(option) or ()
        gc.disable()  # until the first frame: a start makes many objects and little garbage
        try:
            from shosa.ui.launch import Launch, run

            run(Launch(**fields))
        finally:
            gc.enable()


def with_window_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all the options, which it receives together as its first argument."""
    shared = inspect.signature(WindowOptions).parameters

    @functools.wraps(command)
    def gathering(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in shared}
        options = WindowOptions(**{k: v for k, v in given.items() if v not in ([], ())})
        command(options, **arguments)

    parameters = [*list(inspect.signature(command).parameters.values())[1:], *shared.values()]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathering


def parse_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d{1,5})\s*[xX×,]\s*(\d{1,5})\s*", text)):
        raise BadValueError(f"--size must be a width and height such as 1600x900, not {text!r}")
    return int(sides[1]), int(sides[2])
