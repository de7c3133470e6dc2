"""Sorts frames into clusters by what the body is doing around them, and names each cluster."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2

from shosa.graphs import tracks
from shosa.graphs.database import MotionDatabase, softened
from shosa.graphs.tracks import RATE
from shosa.motion.jit import Array

FEWEST_CLUSTERS, MOST_CLUSTERS, SECONDS_EACH = 6, 48, 6.0
SWEEPS = 25
BLUR = 0.25  # s
PEAK, NOTICEABLE = 0.85, 0.3  # of how unlike standing a take gets, and the least that counts
STAND = "stand"
AIRBORNE = 0.05  # m under the lowest joint of the feet

# A frame's traits, in metres, seconds and radians. HANDS are the wrists, seen from the chest.
AHEAD, LEFTWARD, TURN, HEIGHT, HEAD_HEIGHT, LEAN, BOUNCE, FLIGHT, KNEELING, HANDS = range(10)
SCALES = np.array([1.3, 1.6, 1.1, 3.0, 2.0, 2.5, 2.5, 1.5, 1.5, *[2.5] * 6])  # to tell them apart

LYING, SETTLED, CROUCHING = 0.3, 0.55, 0.72  # m, of the hips
STROLLING, RUNNING, TURNING = 0.45, 2.1, 0.75  # m/s, m/s and rad/s
CRAWLING, FLYING = 0.2, 0.17  # m/s; and the share of the time in the air, of a run
HOPPING = 0.5  # m/s up and down
STOOPING, REACHING = 0.3, 0.28  # m that the head is ahead of the hips, and a wrist from hanging
HANGING = np.array([(0.2, -0.38, 0.03), (-0.2, -0.38, 0.03)])


def traits_of(database: MotionDatabase) -> Array:
    shapes, hips = database.shapes, database.motions[:, tracks.HIPS]
    lowest = shapes[:, tracks.ANKLES.start :, 1].min(axis=1)
    columns = (
        *(hips[:, 2], hips[:, 0], database.rate(database.heading)),
        *(shapes[:, tracks.HIPS, 1], shapes[:, tracks.SKULL, 1], shapes[:, tracks.SKULL, 2]),
        abs(hips[:, 1]) * (shapes[:, tracks.HIPS, 1] > CROUCHING),
        (lowest > AIRBORNE) & (database.contacts == 0) & (shapes[:, tracks.HIPS, 1] > CROUCHING),
        shapes[:, tracks.KNEES, 1].max(axis=1),
        (shapes[:, tracks.WRISTS] - shapes[:, tracks.CHEST, None]).reshape(len(shapes), -1),
    )
    return database.blurred(np.column_stack(columns), BLUR)


def points_of(traits: Array) -> Array:
    """Points whose distances say how different two things look to do."""
    return np.hstack([softened(traits[:, :HEIGHT]), traits[:, HEIGHT:]]) * SCALES


def restful(database: MotionDatabase) -> Array:
    """Whether a frame is fit to stay in: low, or upright with hanging arms and in no gesture."""
    shapes, unnamed = (
        database.shapes,
        np.array([not name for name in database.names])[database.clip],
    )
    hands = shapes[:, tracks.WRISTS] - shapes[:, tracks.CHEST, None]
    at_ease = np.linalg.norm(hands - HANGING, axis=2).max(axis=1) < REACHING
    upright = shapes[:, tracks.SKULL, 2] < STOOPING / 2
    return np.asarray((shapes[:, tracks.HIPS, 1] < SETTLED) | (at_ease & upright & unnamed))


def clusters_of(database: MotionDatabase, traits: Array, live: Array) -> Array:
    """Each frame's cluster, or -1.

    The height of a take that has a name is a cluster of its own, and the rest of it is in none.
    """
    clusters, points = np.full(len(traits), -1), points_of(traits)
    names = np.array(database.names)[database.clip]
    unnamed = live & (names == "")
    count = np.clip(round(unnamed.sum() / RATE / SECONDS_EACH), FEWEST_CLUSTERS, MOST_CLUSTERS)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a cluster may end up empty
        clusters[unnamed] = kmeans2(points[unnamed], count, iter=SWEEPS, minit="++", rng=0)[1]
    oddness = np.linalg.norm((points - points[RATE])[:, HEIGHT:], axis=1)
    for index, name in enumerate(dict.fromkeys(filter(None, database.names))):
        own = live & (names == name)
        own &= oddness > max(PEAK * oddness[own].max(initial=0), NOTICEABLE)
        clusters[own] = count + index
    clusters[clusters >= 0] = np.unique(clusters[clusters >= 0], return_inverse=True)[1]
    return clusters


def describe(traits: Array) -> str:
    ahead, leftward, turn = traits[:HEIGHT]
    speed = np.hypot(ahead, leftward)
    if traits[HEAD_HEIGHT] < SETTLED:
        return "crawl" if speed > CRAWLING and traits[HEIGHT] < LYING else "lie down"
    if traits[HEIGHT] < LYING:
        return "sit"
    if traits[HEIGHT] < CROUCHING:
        on_all_fours = traits[HEAD_HEIGHT] < traits[HEIGHT] + 0.25 and traits[KNEELING] < 0.25
        return "get on all fours" if on_all_fours else "crouch"
    if traits[LEAN] > STOOPING and speed < RUNNING:
        return "bend down"
    if traits[BOUNCE] > HOPPING + 0.1 * max(speed - RUNNING, 0) and traits[FLIGHT] > FLYING:
        return "hop"
    gait = "run" if speed > RUNNING else "walk"
    if abs(turn) > TURNING:
        return "run and " * bool(traits[FLIGHT] > FLYING) + (
            "turn left" if turn > 0 else "turn right"
        )
    if speed > STROLLING and abs(leftward) > abs(ahead):
        return "step left" if leftward > 0 else "step right"
    if speed > STROLLING:
        return gait + " back" * bool(ahead < 0)
    raised = np.linalg.norm(traits[HANDS:].reshape(2, 3) - HANGING, axis=1) > REACHING
    return (STAND, "raise an arm", "raise both arms")[raised.sum()]
