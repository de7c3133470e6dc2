"""The panel for a race of transitions. The race is recorded, and shown as a replay."""

import functools
import tempfile
from pathlib import Path

from imgui_bundle import imgui, implot

from shosa.anim.splice import FIXED_SECONDS, TRANSITIONS
from shosa.measures.joint_curves import QUANTITIES, plotted_span
from shosa.measures.transition_race import LANE, Heat, Race, line_up, run_race
from shosa.motion.jit import Array
from shosa.recording import Recording
from shosa.scenes.files import Shot, load_scene
from shosa.ui import theme, widgets
from shosa.ui.debug import plots
from shosa.ui.debug.joint import ABOUT, QUANTITY_TIPS, choose_joint
from shosa.ui.player import Player
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import OrbitCamera

INSTANTS = (0.1, 2.5)  # s into the first gesture
BEFORE, AFTER = 0.3, 0.4  # s that are plotted on either side of the transition
LABEL_HEIGHT = 1.3  # em, of the time axis's label
PITCH = 0.1  # radians
PEAKS = {
    "A wrist's peak": "The highest value for either wrist during the transition, at 240 Hz.",
    "speed, m/s": "A cut covers the whole gap in one sample.",
    "accel., m/s²": "It spikes where the velocity jumps, as at both ends of a crossfade.",
    "jerk, m/s³": "The eye sees it as a jolt. It spikes where the acceleration jumps.",
}


class TransitionRace:
    width = 29.0  # em

    def __init__(self, session: Session, camera: OrbitCamera) -> None:
        self._session, self._camera = session, camera
        self._heat, self._joint = Heat(), session.joint
        self._folder = tempfile.TemporaryDirectory(prefix="shosa-race-")
        self._player: Player | None = None
        self._is_open = False
        self._character: str | None = None
        self._adverbs: dict[str, float] = {}
        self._curves: dict[str, list[tuple[Array, Array]]] = {}
        self.race: Race | None = None

    @property
    def is_open(self) -> bool:
        """It closes when its replay does."""
        return self._is_open and self._session.player is self._player

    @is_open.setter
    def is_open(self, is_open: bool) -> None:
        self._is_open = is_open

    def open(self) -> None:
        """Race the selected agent's character, with its feeling. The live stage is left alone."""
        session = self._session
        if not (self._player and session.player is self._player):
            if session.selected and not session.player:
                self._character, self._adverbs = session.probe.origin, session.agent.adverbs
            run = functools.partial(self._run, self._heat, self._shot())
            session.show(session.jobs.wait_for("Running the race", run))
        self._is_open = True

    def close(self) -> None:
        self._folder.cleanup()

    def draw(self) -> None:
        session = self._session
        imgui.align_text_to_frame_padding()
        imgui.text_colored(theme.GOLD, "A race of transitions")
        imgui.same_line(imgui.get_content_region_avail().x - em(11))
        tip = "Quarter speed (S)"
        session.clock.slow ^= widgets.button("Slow motion", em(7), lit=session.clock.slow, tip=tip)
        imgui.same_line()
        if widgets.button("Close", -1, name="close race"):
            session.show(None)
            return
        self._choose_heat()
        session.joint = choose_joint(session.joint)
        if session.joint != self._joint:
            self._joint, self._curves = session.joint, {}
        if self.race and self._heat != self.race.heat and not imgui.is_any_item_active():
            self._run_again(self.race.heat)
        if self.race:
            self._plots(self.race)
            self._table(self.race)

    def _choose_heat(self) -> None:
        heat, names = self._heat, list(self._session.shortcuts)
        first = _choose_gesture("Interrupt", heat.first, names)
        imgui.same_line()
        second = _choose_gesture("with", heat.second, names)
        tip = "How far into the first gesture the second is asked for"
        instant = widgets.slider(
            "instant", heat.instant, (*INSTANTS, Heat().instant), "%.2f s", tip
        )
        tip = "How long each transition takes. A cut takes no time."
        span = *FIXED_SECONDS, Heat().seconds
        seconds = widgets.slider("duration", heat.seconds, span, "%.2f s", tip)
        self._heat = Heat(first, second, round(instant, 2), round(seconds * 20) / 20)

    def _run(self, heat: Heat, shot: Shot) -> Player:
        path = Path(self._folder.name) / "transitions.shosa"
        with self._session.kit.bare_stage(load_scene("floor"), is_voiced=False) as stage:
            journal = stage.journal or stage.keep_journal()
            adverbs = {a: v for a, v in self._adverbs.items() if a in stage.probe.library.axes}
            line_up(stage, self._character, adverbs)
            journal.note_camera(shot)
            journal.start(path, overwrite=True)
            race = run_race(stage, heat)
        self.race, self._curves = race, {}
        self._player = Player(Recording(path), is_race=True)
        return self._player

    def _run_again(self, before: Heat) -> None:
        """Stay at the same time from the interruption, so that a paused picture can be compared."""
        session, old = self._session, self._player
        assert old
        with session.reporting():
            heat, self._heat = self._heat, before  # a heat that fails is not tried in every frame
            session.player = player = self._run(heat, self._shot())
            self._heat = heat
            player.recorded_camera = old.recorded_camera
            since = old.recording.time - before.interrupted_at
            player.seek(heat.interrupted_at + since if session.clock.paused else 0.0)

    def _shot(self) -> Shot:
        camera = self._camera
        clear = max(camera.size[0] - em(self.width), camera.size[0] / 2)
        distance = LANE * (len(TRANSITIONS) + 0.4) / (clear * camera.pixel_size)
        return Shot((0.0, 0.95, 0.0), 0.0, PITCH, distance)

    def _plots(self, race: Race) -> None:
        self._curves = self._curves or race.curves(self._joint)
        room = imgui.get_content_region_avail().y - em(1.45) * (len(TRANSITIONS) + 1)
        height, seconds = (room - em(LABEL_HEIGHT)) / len(QUANTITIES) - em(1.9), race.heat.seconds
        assert self._player
        now = self._player.recording.time - race.heat.interrupted_at
        across, x_label = (-BEFORE, seconds + AFTER), "seconds from the interruption"
        aligned = implot.begin_aligned_plots("race")
        for order, (title, least) in enumerate(QUANTITIES.items()):
            curves = {name: each[order] for name, each in self._curves.items()}
            seen = [ys[(xs > across[0]) & (xs < across[1])] for xs, ys in curves.values()]
            # The splice is shown whole, or its deepest dip would pass for a spike.
            ends = *plotted_span(seen, least), *plotted_span(seen[:1], least)
            span, tip = (min(ends), max(ends)), QUANTITY_TIPS[order]
            is_last = order == len(QUANTITIES) - 1
            tall = height + em(LABEL_HEIGHT) * is_last
            with plots.plot(
                title, tall, across, span, x_label, tip=tip, group="race", labels_x=is_last
            ) as shown:
                if shown:
                    plots.shade(0.0, seconds, theme.PAPER, 0.07)
                    for lane, (name, (xs, ys)) in reversed(list(enumerate(curves.items()))):
                        plots.line(f"##{name}", xs, ys, theme.series(lane), 0.1 if lane else 0.17)
                    plots.rule(now, theme.PAPER)
        if aligned:
            implot.end_aligned_plots()

    def _table(self, race: Race) -> None:
        rows = [
            (name, f"{speed:,.1f}", f"{acceleration:,.0f}", f"{jerk:,.0f}")
            for name, (speed, acceleration, jerk) in zip(
                TRANSITIONS, race.wrist_peaks(), strict=True
            )
        ]
        widgets.table("peaks", list(PEAKS), rows, colours=theme.SERIES, tips=PEAKS | ABOUT)


def _choose_gesture(label: str, chosen: str, names: list[str]) -> str:
    imgui.align_text_to_frame_padding()
    imgui.text(label)
    imgui.same_line(em(widgets.LABEL_WIDTH + 0.5) if label.istitle() else 0)
    imgui.set_next_item_width(em(9.5))
    return widgets.combo(f"race {label}", chosen, names) or chosen
