"""Keeps a body's route through a graph, and cues its frames to the clip player."""

import copy

from shosa.anim.clip_player import ClipPlayer
from shosa.anim.clips import Span
from shosa.anim.playback import CUES
from shosa.graphs import routes
from shosa.graphs.graph import Graph
from shosa.graphs.routes import Route
from shosa.graphs.tracks import RATE
from shosa.motion.skeleton import Skeleton

IDLE_STRETCH = 60  # ticks that are laid at once, when the route runs out


class RouteFollower:
    """`route` begins with the tick that it has caught up to, which is number `ticks`.

    Only a few ticks are cued ahead, so `catch_up` must be called once in each.
    """

    def __init__(
        self,
        graph: Graph,
        route: Route,
        player: ClipPlayer,
        row: int,
        skeleton: Skeleton,
        level: float,
        time: float,
    ) -> None:
        self.graph, self.route, self.level, self.began, self.ticks = graph, route, level, time, 0
        rows, (frame, turn, shift) = graph.database.rows, (each[0].item() for each in route)
        span, self._player = Span(frame, len(rows) - 2 - frame, 1 / RATE), player
        self._playback = player.follow(
            row, skeleton, rows, span, time, level=level, turn=turn, shift=shift
        )
        self._cue()
        self.catch_up(time)

    @property
    def is_playing(self) -> bool:
        return self._player.is_playing(self._playback)

    def catch_up(self, time: float) -> None:
        """Run the ticks that `time` needs, and cue the next."""
        ticks = self._player.run_ticks(self._playback, time)
        self.until(ticks)
        self.route, self.ticks = self.route.part(ticks - self.ticks), ticks
        self._cue()

    def until(self, tick: int) -> Route:
        """The route from now up to that tick, with it."""
        while len(self.route.frames) <= tick - self.ticks:
            idle = self.graph.idle(int(self.route.frames[-1]), IDLE_STRETCH)
            self.route = self.route.then(routes.lay(self.graph.database, self.route, idle))
        return self.route.part(0, tick - self.ticks + 1)

    def take(self, tick: int, route: Route) -> None:
        """Go this way after that tick."""
        self.route = self.until(tick).then(route)
        self._cue()

    def _cue(self) -> None:
        self._player.cue(self._playback, self.ticks + 1, *self.until(self.ticks + CUES).part(1))

    def __deepcopy__(self, memo: dict[int, object]) -> "RouteFollower":
        twin = copy.copy(self)  # its arrays are replaced, and never changed
        twin._player = copy.deepcopy(self._player, memo)
        return twin
