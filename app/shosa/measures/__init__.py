"""How responsive a walker is, how much its feet slide, and how smooth a motion is.

Units are metres and seconds. `positions` are world joint positions in the order of `shosa.BONES`.
"""

from shosa.measures.background import BackgroundTrials
from shosa.measures.continuity import continuity_ratio
from shosa.measures.controllers import Controller, controller_curve
from shosa.measures.footwork import foot_slip
from shosa.measures.live import LiveMeter
from shosa.measures.logs import score_log
from shosa.measures.rcc import TAUS, Responsiveness, goal_distance, responsiveness
from shosa.measures.trials import responsiveness_curve
from shosa.motion.gait import Gait

__all__ = [
    "TAUS",
    "BackgroundTrials",
    "Controller",
    "Gait",
    "LiveMeter",
    "Responsiveness",
    "continuity_ratio",
    "controller_curve",
    "foot_slip",
    "goal_distance",
    "responsiveness",
    "responsiveness_curve",
    "score_log",
]
