"""The live RCC: the user's own clicks, beside background trials of the same walker."""

import numpy as np
from imgui_bundle import imgui

from shosa.measures import TAUS, BackgroundTrials, LiveMeter, Responsiveness
from shosa.measures.rcc import FACINGS
from shosa.measures.scores import FIGURES, figures
from shosa.ui import theme, widgets
from shosa.ui.debug import plots
from shosa.ui.session import Session
from shosa.ui.theme import em

HISTORY = 15.0  # s of D(t)
STEADY_FOR = 0.3  # s that the sliders must rest before the trials start again


class ResponsivenessTab:
    def __init__(self, session: Session) -> None:
        self._session, self._facing = session, FACINGS[0]
        self._trials = BackgroundTrials()
        self._tried: object = None  # what the trials are of
        self._wanted: tuple[object, float] = None, 0.0  # and what they should be, since when
        self._meters: dict[str, LiveMeter] = {}

    def watch(self) -> None:
        stage = self._session.stage
        for name in [name for name in self._meters if name not in stage.agents]:
            del self._meters[name]
        for name in self._session.watched:
            meter, goal = self.meter_of(name), stage.probe.agent(name).goal
            meter.set_goal(goal and goal[:2])
            meter.observe(stage.time, stage.agents[name].positions)

    def forget(self) -> None:
        self._meters.clear()

    def close(self) -> None:
        self._trials.cancel()
        self._trials.wait()

    @property
    def meter(self) -> LiveMeter:
        return self.meter_of(self._session.selected)

    @property
    def curve(self) -> tuple[Responsiveness, ...]:
        return self._trials.curve

    def draw(self) -> None:
        self._keep_trials_current()
        self._controls()
        room = imgui.get_content_region_avail().y - em(1.45) * (len(TAUS) + 2) - em(3.8)
        curves = {
            f"{self._session.probe.walker_spec.walker} trials": self.curve,
            **self._session.logs,
        }
        plots.rho_curves(curves, 0.64 * room, self.meter.points)
        self._distance(0.36 * room)
        self._table()

    def meter_of(self, name: str) -> LiveMeter:
        if name not in self._meters:
            self._meters[name] = LiveMeter(facing=self._facing, history=HISTORY)
        return self._meters[name]

    def _keep_trials_current(self) -> None:
        probe = self._session.probe
        walker, skeleton, gait = (
            probe.walker_spec,
            probe.character.skeleton,
            probe.gait,
        )
        subject = walker, skeleton, gait, self._facing
        if subject != self._wanted[0]:
            self._wanted = subject, imgui.get_time()
        steady = self._tried is None or imgui.get_time() - self._wanted[1] > STEADY_FOR
        if subject != self._tried and steady:
            self._tried = subject
            self._trials.start(
                walker.walker,
                motions=walker.motions,
                skeleton=skeleton,
                gait=gait,
                facing=self._facing,
            )

    def _controls(self) -> None:
        imgui.align_text_to_frame_padding()
        imgui.text("Facing")
        tips = "The pelvis's heading, averaged over a stride.", "The raw pelvis, twist and all."
        for facing, tip in zip(FACINGS, tips, strict=True):
            imgui.same_line()
            if (
                widgets.button(facing, lit=facing == self._facing, tip=tip)
                and facing != self._facing
            ):
                self._facing = facing
                self.forget()
        imgui.same_line()
        if widgets.button("Clear clicks"):
            self.meter.reset()
        if self._trials.running:
            imgui.same_line()
            imgui.text_colored(theme.FAINT, f"trials {self._trials.done:.0%}")
        if self._trials.error:
            widgets.note(f"The trials failed: {self._trials.error}")

    def _distance(self, height: float) -> None:
        times, distances = self.meter.history.T
        most = np.nanmax(np.r_[distances, 100.0])
        title = "D(t) = 17 × metres + degrees to your goal"
        with plots.plot(title, height, (-HISTORY, 0), (0, 1.1 * most)) as shown:
            if shown:
                plots.line("##D", times - self._session.stage.time, distances, theme.GOLD)

    def _table(self) -> None:
        rows = [("clicks", self.meter.running), *((f"{p.tau:g}", p) for p in self.curve)]
        rows += [(f"{n:.8} {p.tau:g}", p) for n, log in self._session.logs.items() for p in log]
        cells = [(name, *figures(point)[:-1]) for name, point in rows]
        widgets.table("figures", ("τ, s", *FIGURES[:-1]), cells, lit=1)
