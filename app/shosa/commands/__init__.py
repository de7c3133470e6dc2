"""Everything that can be asked of a stage, as small plain values.

Making a command checks its own values; the stage checks what depends on its state. Either way a
refusal comes before anything has changed.
"""

from shosa.commands.body import (
    MOST_IDLE,
    Assume,
    LookAt,
    Play,
    SetAdverbs,
    SetIdle,
    SetTransition,
    Stop,
)
from shosa.commands.cast import AddAgent, LoadClip, LoadVerb, MoveViewer, RemoveAgent
from shosa.commands.directing import BeginPerformance, Choose, DirectingCommand, Enact, OfferChoices
from shosa.commands.flow import Demonstrate, SetFlow
from shosa.commands.speech import (
    Ask,
    Deliver,
    Perform,
    PerformOverlapping,
    Say,
    SetListening,
    UseVoices,
    Withhold,
)
from shosa.commands.things import Grasp, HandCommand, Reach, Release, SetReachTasks
from shosa.commands.walks import Follow, GoTo, Halt, Roam, SetWalker, WalkCommand

ScriptCommand = Perform | PerformOverlapping | Ask | UseVoices | Deliver | Withhold
BodyCommand = SetAdverbs | SetIdle | SetTransition | Play | Stop | LookAt | Assume | Demonstrate
MovingCommand = BodyCommand | WalkCommand | Roam | HandCommand | DirectingCommand
AgentCommand = RemoveAgent | MovingCommand | Say | SetListening
Command = AddAgent | LoadVerb | LoadClip | MoveViewer | SetFlow | ScriptCommand | AgentCommand
