"""Follows a video or a camera beside the frame loop, and shows what is seen and matched."""

import contextlib
import queue
import threading
from collections.abc import Generator

from imgui_bundle import imgui

from shosa import commands
from shosa.graphs.graph import Graph
from shosa.graphs.tracks import RATE
from shosa.graphs.vision.gallery import LOOKS_A_SECOND, gallery_of
from shosa.graphs.vision.matcher import Sight
from shosa.stage.graph_probe import GraphProbe
from shosa.stage.stage import Stage
from shosa.ui import widgets
from shosa.ui.direct.pictures import Picture
from shosa.ui.direct.stick_figure import stick_figure
from shosa.ui.session import Session

TITLES = ("Input", "Silhouette", "Match")
AHEAD = 3  # looks that are worked out before they are due
MOST_BACKLOG = 3 * RATE  # frames; a stage that is paused or slowed misses what a camera then sees
PATIENCE = 0.1  # s


class Feed:
    """Runs a watch on a thread of its own. What that raises is raised by `take`."""

    def __init__(self, sights: Generator[Sight]) -> None:
        self._ready: queue.Queue[Sight | Exception | None] = queue.Queue(AHEAD)
        self._stopped = threading.Event()
        self.thread = threading.Thread(target=self._run, args=(sights,), daemon=True)
        self.thread.start()

    def take(self) -> Sight | None:
        """The next, or None at the end. Raises `queue.Empty` if it is not there yet."""
        if isinstance(sight := self._ready.get_nowait(), Exception):
            raise sight
        return sight

    def stop(self) -> None:
        self._stopped.set()

    def _run(self, sights: Generator[Sight]) -> None:
        try:
            with contextlib.closing(sights):
                if all(map(self._hand_over, sights)):
                    self._hand_over(None)
        except Exception as error:
            self._hand_over(error)

    def _hand_over(self, item: Sight | Exception | None) -> bool:
        while not self._stopped.is_set():
            with contextlib.suppress(queue.Full):
                self._ready.put(item, timeout=PATIENCE)
                return True
        return False


class Performance:
    """One at a time. A video keeps to the stage's clock, and a camera to its own."""

    def __init__(self, session: Session) -> None:
        self.feed: Feed | None = None
        self.is_live, self.status = False, ""
        self._session, self._pictures = session, [Picture(240, 180) for _ in TITLES]
        self._actor: tuple[Stage, str, int] | None = None  # with the id of its role
        self._due: float | None = None

    def begin(self, sights: Generator[Sight], motions: tuple[str, ...], *, live: bool) -> None:
        self.stop()
        name, stage = self._session.direct().name, self._session.live
        stage.submit(commands.BeginPerformance(name, motions, exercises=True))
        role = stage.probe.agent(name).graph
        assert role
        self._actor = stage, name, role.id
        self.feed, self.is_live, self._due = Feed(sights), live, None
        self.status = "Opening the camera..." if live else "Looking for the person..."

    def update(self) -> None:
        try:
            with contextlib.suppress(queue.Empty):
                for _ in range(AHEAD + 1):
                    self._look()
        except Exception:
            self.stop()
            raise

    def stop(self) -> None:
        """The pictures go too. What has been decided on is still played."""
        self._stop_watching()
        for picture in self._pictures if self._actor else ():
            picture.show(None)
        self._actor, self.status = None, ""

    def draw(self) -> None:
        width = widgets.share_of_row(len(TITLES))
        for title, picture in zip(TITLES, self._pictures, strict=True):
            if title != TITLES[0]:
                imgui.same_line()
            imgui.begin_group()
            imgui.text_disabled(title)
            picture.draw(width)
            widgets.name_last(title)
            imgui.end_group()
        imgui.text_wrapped(self.status)

    def close(self) -> None:
        feed = self.feed
        self.stop()
        if feed:
            feed.thread.join(10 * PATIENCE)  # a network must not be at work as the program ends
        for picture in self._pictures:
            picture.close()

    def _stop_watching(self) -> None:
        if self.feed and self._actor:
            self.feed.stop()
            if self._role():
                self._session.live.submit(commands.Enact(self._actor[1], ()))
        self.feed = None

    def _role(self) -> GraphProbe | None:
        """The role that follows this performance, while the agent still has it."""
        if self._actor is None:
            return None
        stage, name, own = self._actor
        role = stage.probe.agent(name).graph if name in stage.agents else None
        return (
            role if role and role.id == own and role.doing and stage is self._session.live else None
        )

    def _look(self) -> None:
        stage, role = self._session.live, self._role()
        if self._session.player or not role:
            self.stop()
        if not (self.feed and role and self._actor) or (
            not self.is_live and stage.time < (self._due or 0)
        ):
            return
        if (sight := self.feed.take()) is None:
            self._stop_watching()
            self.status = "The video has ended, and the agent is acting out the last of it."
            return
        self._due = (stage.time if self._due is None else self._due) + 1 / LOOKS_A_SECOND
        if (frames := sight.decided.frames) and (not self.is_live or role.backlog < MOST_BACKLOG):
            stage.submit(commands.Enact(self._actor[1], frames, more=True))
        self._show(sight, role.graph)

    def _show(self, sight: Sight, graph: Graph) -> None:
        person, match = sight.person, None
        if sight.state >= 0 and not person:
            self.status = "The person is lost, so the agent goes on as it was for a moment."
        elif person is None:
            self.status = "Nobody is in the picture, so the agent waits."
        elif not person.is_whole:
            self.status = "The person is partly out of the picture, so the agent waits."
        elif sight.state < 0:
            self.status = "Watching..."
        else:
            gallery = gallery_of(graph)
            name = gallery.name(sight.state)
            match = stick_figure(gallery.joints(sight.state))
            self.status = f"Now: {name or 'between actions'}. The agent is 3 s behind."
        seen = stick_figure(person.joints, person.silhouette) if person else None
        for picture, pixels in zip(self._pictures, (sight.picture, seen, match), strict=True):
            picture.show(pixels)
