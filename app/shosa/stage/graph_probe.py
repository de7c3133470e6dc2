"""A read-only look at an agent that a motion graph has."""

from shosa.actions.body import Body
from shosa.actions.graph.choose import Chooser
from shosa.actions.graph.entry import people_near
from shosa.actions.graph.ghosts import pose_at
from shosa.actions.graph.mimic import Mimic
from shosa.actions.graph.role import OnGraph, Role
from shosa.graphs.search import Offer
from shosa.motion.jit import Array
from shosa.motion.kinematics import Pose


class GraphProbe:
    def __init__(self, body: Body, action: OnGraph) -> None:
        self._body, self._action, follower = body, action, action.follower
        self.id, self.graph, self.room = action.id, follower.graph, action.room
        self.ticks, self.coming = follower.ticks, follower.route.frames
        self.doing = action.doing if isinstance(action, Role) else ""
        self.backlog = action.backlog if isinstance(action, Mimic) else 0  # frames yet to be laid
        self._chooser = action if isinstance(action, Chooser) else None
        self.is_offering = self._chooser is not None
        self.offers = self._chooser.offers if self._chooser else []
        self.is_stuck = bool(self._chooser and self._chooser.is_stuck)

    @property
    def people(self) -> Array:
        """The places of the others, as z + ix."""
        return people_near(self._body)

    def pose(self, offer: Offer, tick: int) -> Pose:
        return pose_at(self._body.cast, self._body.row, self._action.follower, offer.route, tick)

    def trail(self, offer: Offer) -> Array:
        assert self._chooser
        return self._chooser.trail_of(offer)


def probe_graph(body: Body) -> GraphProbe | None:
    return GraphProbe(body, action) if (action := body.find(OnGraph)) else None
