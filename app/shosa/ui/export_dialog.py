"""The export dialog. The work is done in another process, so the window stays live."""

import itertools
import os
from dataclasses import replace
from pathlib import Path

from imgui_bundle import ImVec2, imgui

from shosa.errors import BadValueError, ShosaError
from shosa.export.job import Job
from shosa.export.request import FORMATS, ONE_AGENT, VERB_SUFFIXES, Request, Travel
from shosa.export.terms import objections
from shosa.measures.joint_curves import RIGHT_ELBOW, Joint
from shosa.motion.character import Character
from shosa.preview import preview_recording
from shosa.ui import theme, widgets
from shosa.ui.debug.joint import choose_joint
from shosa.ui.theme import em

ASK_PERMISSION = (
    "A .glb holds a changed copy of the body. Are you its maker, or do you have their permission?"
)
TRAVELS: dict[Travel | None, tuple[str, str]] = {
    None: ("On the hips", "The hips carry the movement over the floor"),
    "in-place": ("In place", "The travel over the floor is left out"),
    "root-motion": ("Root motion", "A root joint carries the travel and the heading"),
}
WIDTH, LABELS, NUMBER = 30.0, 6.0, 4.5  # em


class ExportDialog:
    def __init__(self) -> None:
        self.is_open = False
        self.problem = ""
        self.written: Path | None = None  # by the latest export
        self._notices: tuple[str, ...] = ()
        self._job: Job | None = None
        self._replacing: Request | None = None  # waits for the user's consent
        self._forbidden: Request | None = None  # waits for the user to say that they may
        self._characters: dict[str, Character] = {}
        self._source, self._duration = Path(), 0.0
        self._agents: list[str] | None = None  # None if the recording could not be read
        self._suffix, self._path = ".mp4", ""
        self._sizes = {suffix: kind.size for suffix, kind in FORMATS.items() if kind.size}
        self._rates = {suffix: float(kind.fps) for suffix, kind in FORMATS.items() if kind.fps}
        self._agent: str | None = None
        self._rcc, self._at = False, 0.0
        self._names = self._trails = self._plots_joint = False
        self._joint = RIGHT_ELBOW
        self._travel: Travel | None = None
        self._performer: Character | None = None  # if the source is a verb
        self._folder, self._points, self._examples = Path(), "", True

    @property
    def running(self) -> bool:
        return self._job is not None

    def open(self, recording_path: Path, at: float | None = None) -> None:
        """An export that is under way is left to finish, and stays on show."""
        self.is_open = True
        if self.running:
            return
        self._clear()
        self._source, self._agent, self._agents = recording_path.absolute(), None, None
        self._folder, self._performer, self._travel = self._source.parent, None, None
        self._path = str(_free_name(self._source, self._suffix))
        try:
            recording = preview_recording(recording_path)
        except ShosaError as error:
            self.problem = str(error)
        else:
            self._characters = recording.characters
            self._agents = list(self._characters)
            self._duration = recording.duration
            self._at = at if at is not None and 0 < at < self._duration else self._duration

    def open_verb(self, source: Path, character: Character, adverbs: str, folder: Path) -> None:
        """`source` is a verb's file or built-in name."""
        self.is_open = True
        if self.running:
            return
        self._clear()
        self._source, self._folder, self._performer, self._points = (
            source,
            folder,
            character,
            adverbs,
        )
        self._characters, self._agents, self._agent = {character.name: character}, [], None
        self._suffix, self._travel = VERB_SUFFIXES[0], "in-place"
        self._path = str(_free_name(folder / source.name, self._suffix))

    def show_comparison(self, joint: Joint) -> None:
        """Tick what a race of transitions shows."""
        self._names = self._trails = self._plots_joint = True
        self._joint, self._rcc = joint, False

    def close(self) -> None:
        """Ends an export that is under way, leaving no file."""
        if self._job:
            self._job.close()
        self.is_open, self._job = False, None

    def dismiss(self) -> None:
        """Decline its question, or else hide it. An export goes on, and shows it when done."""
        if self._replacing or self._forbidden:
            self._replacing = self._forbidden = None
        else:
            self.is_open = False

    def poll(self) -> None:
        if self._job and (outcome := self._job.poll()):
            self.written = self._job.request.out if outcome.written else None
            self._job, self._notices, self.problem = None, outcome.notices, outcome.problem
            if not (outcome.written or outcome.problem):
                self._notices = ("Cancelled. Nothing was written.",)
            self.is_open = True

    def draw(self) -> None:
        imgui.separator_text(f"Export {widgets.literal(self._source.name)}")
        if self._agents is not None:
            imgui.begin_disabled(self.running or bool(self._replacing or self._forbidden))
            self._destination()
            self._choices(self._agents)
            imgui.end_disabled()
            imgui.separator()
        self._messages()
        self._actions()

    def _destination(self) -> None:
        _label("Format")
        formats = {each: FORMATS[each] for each in VERB_SUFFIXES} if self._performer else FORMATS
        width = widgets.share_of_row(len(formats))
        for suffix, kind in formats.items():
            label, lit = suffix[1:].upper(), suffix == self._suffix
            if widgets.button(label, width, lit=lit, tip=kind.about, name=f"export {suffix}"):
                self._suffix, self._path = suffix, _ending_in(self._path, suffix)
            imgui.same_line()
        imgui.new_line()
        _label("File")
        imgui.set_next_item_width(-1)
        edited, self._path = imgui.input_text("##path", self._path)
        widgets.name_last("export path")
        widgets.hint(self._path)
        if edited and (suffix := Path(_typed(self._path)).suffix.lower()) in formats:
            self._suffix = suffix

    def _choices(self, agents: list[str]) -> None:
        suffix = self._suffix
        if suffix in self._sizes:
            _label("Size")
            imgui.set_next_item_width(2 * em(NUMBER))
            _, (width, height) = imgui.input_int2("pixels", list(self._sizes[suffix]))
            widgets.name_last("export size")
            self._sizes[suffix] = width, height
        if suffix in self._rates:
            _label("Frame rate")
            imgui.set_next_item_width(em(NUMBER))
            _, self._rates[suffix] = imgui.input_double("a second", self._rates[suffix], 0, 0, "%g")
            widgets.name_last("export fps")
        else:
            _label("Time")
            imgui.set_next_item_width(-1)
            flags = imgui.SliderFlags_.always_clamp | imgui.SliderFlags_.no_round_to_format
            _, self._at = imgui.slider_float("##at", self._at, 0, self._duration, "%.2f s", flags)
            widgets.name_last("export time")
        if suffix in self._sizes:
            self._choose_overlays()
        else:
            self._choose_travel()
        if self._performer:
            self._choose_points(self._performer)
        if agents and self._takes_agent():
            self._choose_agent(agents)

    def _choose_overlays(self) -> None:
        _label("Show")
        self._names = widgets.checkbox("Agents' names", self._names)
        imgui.same_line()
        self._trails = widgets.checkbox(
            "Trails", self._trails, "The paths of the hands and the walks"
        )
        _label("Plots")
        tip = "D(t), the running ρ, and the recorded clicks on the curve of the trials."
        self._rcc = widgets.checkbox("Responsiveness (RCC)", self._rcc, tip)
        imgui.same_line()
        tip = "One joint's angle, velocity and acceleration, for up to four agents"
        self._plots_joint = widgets.checkbox("Joint plot", self._plots_joint, tip)
        if self._plots_joint:
            _label("Joint")
            self._joint = choose_joint(self._joint)

    def _choose_travel(self) -> None:
        _label("Travel")
        travels = {key: each for key, each in TRAVELS.items() if key or not self._performer}
        width = widgets.share_of_row(len(travels))
        for travel, (label, tip) in travels.items():
            if widgets.button(label, width, lit=travel == self._travel, tip=tip):
                self._travel = travel
            imgui.same_line()
        imgui.new_line()

    def _choose_points(self, performer: Character) -> None:
        _label("Animations")
        tip = "One named animation for each of the verb's examples"
        self._examples = widgets.checkbox("Each example", self._examples, tip)
        _label("Also at")
        imgui.set_next_item_width(-1)
        _, self._points = imgui.input_text_with_hint(
            "##at", "mood=1 size=-0.5; tired", self._points
        )
        widgets.name_last("export adverbs")
        widgets.hint("Adverbs or an emotion for each further animation, with ; between")
        _label("Character")
        imgui.text(performer.name)

    def _takes_agent(self) -> bool:
        return self._rcc or self._plots_joint or self._suffix not in self._sizes

    def _choose_agent(self, agents: list[str]) -> None:
        choices: dict[str | None, str] = {name: widgets.literal(name) for name in agents}
        if self._suffix not in ONE_AGENT:
            is_measured = self._rcc and self._suffix in self._sizes
            choices = {None: "The last to walk" if is_measured else "All", **choices}
        _label("Agent")
        imgui.set_next_item_width(-1)
        if not imgui.begin_combo("##agent", choices.get(self._agent) or choices[agents[0]]):
            widgets.name_last("export agent")
            return
        for index, (name, label) in enumerate(choices.items()):
            if imgui.selectable(f"{label}##{index}", name == self._agent)[0]:
                self._agent = name
            widgets.name_last(f"export agent {label}")
        imgui.end_combo()

    def _messages(self) -> None:
        if self.written:
            _paragraph(f"Wrote {self.written}", theme.GREEN)
        for notice in self._notices:
            widgets.note(notice)
        if self.problem:
            _paragraph(self.problem, theme.GOLD)
        if self._replacing:
            _paragraph(f"{self._replacing.out} exists. Replace it?", theme.GOLD)
        if self._forbidden:
            _paragraph(" ".join([*self._objections(self._forbidden), ASK_PERMISSION]), theme.GOLD)

    def _actions(self) -> None:
        half = widgets.share_of_row(2)
        if self._job:
            task, share = self._job.progress
            caption = "Cancelling" if self._job.cancelling else f"{task}  {share:.0%}"
            imgui.text(caption)
            imgui.progress_bar(share, ImVec2(-em(6), 0), "")
            imgui.same_line()
            if widgets.button("Cancel", -1, name="export cancel"):
                self._job.cancel()
        elif request := self._forbidden:
            if widgets.button("I have permission", half, name="export permitted"):
                self._forbidden = None
                self._begin(replace(request, has_permission=True))
            imgui.same_line()
            if widgets.button("Do not export", -1, lit=True, name="export forbidden"):
                self._forbidden = None
        elif request := self._replacing:
            if widgets.button("Replace", half, lit=True, name="export replace"):
                self._replacing, self._job = None, Job(request)
            imgui.same_line()
            if widgets.button("Keep it", -1, name="export keep"):
                self._replacing = None
        else:
            if self._agents is not None:
                if widgets.button("Export", half, lit=True, name="export start"):
                    self._start()
                imgui.same_line()
            if widgets.button("Close", -1, name="export close"):
                self.close()

    def _start(self) -> None:
        self._clear()
        try:
            request = self._request()
            request.check()
        except ShosaError as error:
            self.problem = str(error)
            return
        if self._objections(request):
            self._forbidden = request
        else:
            self._begin(request)

    def _objections(self, request: Request) -> list[str]:
        names = [request.agent] if request.agent else list(self._characters)
        return objections(self._characters[name] for name in names if request.suffix == ".glb")

    def _begin(self, request: Request) -> None:
        if request.out.exists():
            self._replacing = request
        else:
            self._job = Job(replace(request, force=False))

    def _request(self) -> Request:
        suffix, agent = self._suffix, self._agent if self._takes_agent() else None
        if not _typed(self._path):
            raise BadValueError("the file needs a name")
        self._path = _ending_in(self._path, suffix)
        if suffix in ONE_AGENT and self._agents:
            agent = agent or self._agents[0]
        request = Request(
            self._source,
            self._folder / os.path.expanduser(self._path),  # noqa: PTH111  (Path's can raise)
            agent=agent,
            fps=self._rates.get(suffix),
            at=None if suffix in self._rates else self._at,
            size=self._sizes.get(suffix),
            rcc=self._rcc and suffix in self._sizes,
            names=self._names and suffix in self._sizes,
            trails=self._trails and suffix in self._sizes,
            joint=str(self._joint) if self._plots_joint and suffix in self._sizes else None,
            force=True,
            travel=None if suffix in self._sizes else self._travel,
        )
        if not (performer := self._performer):
            return request
        return replace(
            request,
            is_verb=True,
            character=str(performer.own_rig.path) if performer.own_rig else performer.name,
            points=tuple(filter(None, map(str.strip, self._points.split(";")))),
            examples=self._examples,
        )

    def _clear(self) -> None:
        self.problem, self.written, self._notices = "", None, ()
        self._replacing = self._forbidden = None


def _label(text: str) -> None:
    imgui.align_text_to_frame_padding()
    imgui.text_colored(theme.FAINT, text)
    imgui.same_line(em(LABELS))


def _paragraph(text: str, colour: imgui.ImVec4) -> None:
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.text_wrapped(text)
    imgui.pop_style_color()


def _typed(path: str) -> str:
    return path.strip().strip("\"'")


def _ending_in(path: str, suffix: str) -> str:
    typed = _typed(path)
    ending = Path(typed).suffix
    if ending.lower() == suffix:
        return typed
    return (typed.removesuffix(ending) if ending.lower() in FORMATS else typed) + suffix


def _free_name(recording: Path, suffix: str) -> Path:
    """Beside the recording, and named after it."""
    stems = (f"{recording.stem}-{n}" if n > 1 else recording.stem for n in itertools.count(1))
    paths = (recording.absolute().parent / (stem + suffix) for stem in stems)
    return next(path for path in paths if not os.path.lexists(path))
