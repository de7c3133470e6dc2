"""How an agent waits in a conversation: idly, listening to the viewer, or thinking of an answer."""

from shosa.actions import attention
from shosa.actions.body import Action, Body
from shosa.actions.talk import luck_of
from shosa.anim.additive import Curves
from shosa.anim.parts import Part
from shosa.speech import bearing
from shosa.speech.bearing import IDLE, LISTENING, THINKING
from shosa.speech.phrasing import Temper
from shosa.speech.rhythm import Clause

FIRST_NOD, NODS_APART = 1.2, (2.2, 4.5)  # s
LOOKS_APART, LOOKING_BACK = (2.0, 3.6), 0.45  # s
SHIFTING = 0.3  # the chance that a nod comes with a shift of weight


class Attitude(Action):
    silent = outlasts_stop = True

    def __init__(self) -> None:
        self._tracks: list[int] = []

    def release(self, body: Body, taken: Part) -> None:
        for track in self._tracks:
            body.cast.additive_tracks.fade(track, body.time, LOOKING_BACK)

    def _play(self, body: Body, curves: list[Curves]) -> None:
        self._tracks += [body.cast.additive_tracks.add(body.row, each) for each in curves]


class Listening(Attitude):
    """Looks at the viewer, and nods now and then, except while it speaks."""

    name = LISTENING

    def begin(self, body: Body) -> None:
        attention.attend_to_viewer(body, attends=True)
        body.wake_at(self, body.time + FIRST_NOD)

    def wake(self, body: Body) -> None:
        now, luck, self._tracks = body.time, luck_of(body, round(1000 * body.time)), []
        if body.is_free(Part.VOICE):
            heard = Clause(now, now, (), is_emphatic=False, ends_sentence=luck.random() < 0.5)
            self._play(body, bearing.nods(heard, Temper.of(body.cast.adverbs(body.row)), now, luck))
            if body.idle and now >= body.interests.may_shift and luck.random() < SHIFTING:
                self._play(body, shifting := bearing.shift(now, body.idle, luck))
                body.interests.may_shift = shifting[0].end
        body.wake_at(self, now + luck.uniform(*NODS_APART))

    def release(self, body: Body, taken: Part) -> None:
        super().release(body, taken)
        attention.attend_to_viewer(body, attends=False)


class Thinking(Attitude):
    """Looks away, to one place and then another, until its answer starts."""

    name = THINKING

    def begin(self, body: Body) -> None:
        self._side = luck_of(body, self.id).choice((-1, 1))
        self.wake(body)

    def wake(self, body: Body) -> None:
        luck = luck_of(body, round(1000 * body.time))
        self.release(body, self.claims)
        self._tracks = []
        self._play(body, bearing.ponder(self._side, body.time, LOOKING_BACK, luck))
        body.wake_at(self, body.time + luck.uniform(*LOOKS_APART))


def attitude_of(body: Body) -> str:
    return present.name if (present := body.find(Attitude)) else IDLE


def set_attitude(body: Body, name: str) -> None:
    if name == attitude_of(body):
        return
    if present := body.find(Attitude):
        body.end(present)
    if name != IDLE:
        body.start(Listening() if name == LISTENING else Thinking())
