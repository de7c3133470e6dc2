"""Endless synthetic motion for training networks: a stick figure that does one thing after another.

Its gaits follow the usual curves of the thigh and the knee. Every size and pace is drawn at random.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from shosa.graphs.tracks import RATE
from shosa.graphs.vision import kinds

SECONDS = 9.0
TIMES = np.arange(0, SECONDS, 1 / RATE)
SIDES = np.array([1, -1])
# Shares of a stride from the heel's strike, and rad: of the thigh ahead, and of the knee.
WALK = (0, 0.15, 0.4, 0.52, 0.62, 0.73, 0.87), (
    (0.4, 0.3, -0.15, -0.28, -0.1, 0.25, 0.47),
    (0.08, 0.3, 0.1, 0.25, 0.75, 1.08, 0.5),
)  # fmt: skip
RUN = (0, 0.15, 0.36, 0.5, 0.66, 0.8, 0.92), (
    (0.45, 0.3, -0.35, -0.28, 0.25, 0.72, 0.6),
    (0.35, 0.72, 0.3, 0.95, 1.7, 1.3, 0.45),
)  # fmt: skip
# An arm's pose is the upper arm's and the forearm's directions: out, up and ahead.
CLAP = ((1, -0.45, 0.3), (1, 0.1, 0.5)), ((0.1, -0.5, 0.8), (-0.6, 0.15, 0.8))
PUNCH = ((0.2, -1, 0.2), (-0.2, 0.7, 0.7)), ((0, -0.05, 1), (-0.1, 0.05, 1))
SWING = ((0.3, -0.8, 0.7), (0.1, -0.4, 0.8)), ((0.3, -0.8, -0.5), (0.3, -0.9, -0.2))
WIDE_WAVE = ((1, -0.3, 0.1), (1, 0, 0.1)), ((0.35, 1, 0.1), (-0.3, 1, 0.1))


def smooth(values, seconds):
    return gaussian_filter1d(values, seconds * RATE, axis=0, mode="nearest")


def wander(random, seconds, *shape):
    """Noise of about unit size, that changes over so many seconds."""
    noise = random.normal(size=(len(TIMES), *shape))
    return gaussian_filter1d(noise, seconds * RATE, axis=0) * np.sqrt(3.5 * seconds * RATE)


def through(keys, values):
    return PchipInterpolator([-9, *keys, 99], [values[0], *values, values[-1]])(TIMES)


def turned(vectors, angles, first, second):
    """From one axis toward another."""
    out, angles = vectors.copy(), angles.reshape(-1, *[1] * (vectors.ndim - 2))
    out[..., first] = np.cos(angles) * vectors[..., first] - np.sin(angles) * vectors[..., second]
    out[..., second] = np.sin(angles) * vectors[..., first] + np.cos(angles) * vectors[..., second]
    return out


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def hanging(ahead, out):
    return np.stack([np.sin(out), -np.cos(out) * np.cos(ahead), np.cos(out) * np.sin(ahead)], -1)


class Puppet:
    """Each act lays its curves over TIMES from a start, and returns its end."""

    def __init__(self, random):
        self.random, self.any = random, random.uniform
        self.speed, self.running, self.turning, self.bearing = np.zeros((4, len(TIMES)))
        self.crouch, self.lean, self.flight, self.leaping = np.zeros((4, len(TIMES)))
        self.swing, self.spread, self.scissors, self.busy = np.zeros((4, len(TIMES)))
        self.rocking = np.zeros(len(TIMES))
        self.arms, self.posed = np.zeros((len(TIMES), 2, 2, 3)), np.zeros((len(TIMES), 2))
        acts, time = (self.stand, self.walk, self.run, self.jump, self.bend, self.wave), -1.0
        chances = np.array([1.0, 0.7, 1.5, 1.8, 1.7, 0.9]) * random.dirichlet([0.7] * 6)
        while time < SECONDS:
            time = acts[random.choice(6, p=chances / chances.sum())](time)

    def chance(self, share):
        return self.random.random() < share

    def during(self, start, end):
        return (start <= TIMES) & (end > TIMES)

    def pose(self, start, end, poses, hertz, *, noise=0.2, hands=None, lag=0.0):
        """Swings the arms between two poses."""
        hands = hands or [(1, 0), (0, 1), (1, 1)][self.random.integers(3)]
        rising = min(self.any(0.3, 0.8), (end - start) / 2.1)
        share = np.outer(through([start, start + rising, end - rising, end], [0, 1, 1, 0]), hands)
        first, second = unit(np.array(poses) + self.random.normal(0, noise, (2, 2, 3)))
        beats = hertz * TIMES + 0.06 * wander(self.random, 0.5) + self.any()
        mix = (0.5 + 0.5 * np.sin(2 * np.pi * (beats[:, None] + (0, lag))))[..., None, None]
        self.arms += share[..., None, None] * unit(first + mix * (second - first))
        self.posed += share

    def fidget(self, start, end):
        """With the hands low."""
        poses = self.random.normal([(0.3, -1, 0.1), (0, -0.3, 0.4)], [[0.3], [0.5]], (2, 2, 3))
        hertz = self.any(0, 1.3) * self.chance(0.5)
        self.pose(start, end, poses, hertz, lag=self.random.choice([0, 0.5]))

    def stand(self, start):
        end, what = start + self.any(0.6, 4), self.any()
        if what < 0.2:
            end += 1.5
            self.busy += self.during(start, end)
            poses, lag = (CLAP, 0) if what < 0.1 else (PUNCH, 0.5)
            hertz = self.any(0.6, 1.6)
            self.pose(start, end, poses, hertz, noise=0.15, hands=(1, 1), lag=lag)
            self.lean += smooth(self.during(start, end) * self.any(0, 0.2) * lag * 2, 0.3)
        elif what < 0.45:
            self.fidget(start, end)
        elif what < 0.55:
            end += 1
            lag = self.random.choice([0, 0.5])
            self.pose(start, end, SWING, self.any(0.3, 1), noise=0.3, hands=(1, 1), lag=lag)
        elif what < 0.68:
            self.turning += self.during(start, end) * self.random.normal(0, 1)
            self.speed += self.during(start, end) * self.any(0, 0.3)
        if self.chance(0.25):
            self.rock(start, end)
        return end

    def rock(self, start, end):
        beats = np.sin(2 * np.pi * (self.any(0.2, 1) * TIMES + self.any()))
        self.rocking += smooth(self.during(start, end) * self.any(0, 0.14), 0.3) * beats

    def travel(self, start, end, speed, odd):
        now = self.during(start, end)
        self.speed += now * speed
        if self.chance(odd):
            self.bearing += now * self.random.choice([np.pi, np.pi, np.pi / 2, -np.pi / 2])
            self.speed -= now * 0.3 * speed
        if self.chance(0.4):
            bump = np.exp(-(((TIMES - self.any(start, end)) / self.any(0.3, 0.6)) ** 2))
            rate = self.random.normal(0, 1.8)
            self.turning += bump * rate
            self.speed *= 1 - now * bump * min(abs(rate) / 5, 0.8)
        if self.chance(0.25):
            self.fidget(start, end)
        elif self.chance(0.04):
            self.wave(start)
        return end

    def walk(self, start):
        return self.travel(
            start, start + self.any(1.5, 4), self.random.triangular(0.3, 1.3, 2), 0.1
        )

    def run(self, start):
        end = start + self.any(1.8, 4)
        self.running += self.during(start, end)
        return self.travel(start, end, self.random.triangular(1.8, 2.7, 5.8), 0.05)

    def jump(self, start):
        style = self.random.choice(["single", "both", "jack", "skip"], p=(0.35, 0.3, 0.1, 0.25))
        is_single = style == "single"
        count = 1 if is_single else self.random.integers(2, 8)
        flight = self.any(0.25, 0.55) if is_single else self.any(0.15, 0.36)
        stance = self.any(0.6, 1.2) if is_single else self.any(0.24, 0.45)
        dip = self.any(0.3, 0.8) if is_single else self.any(0.15, 0.42)
        offs = start + stance + (flight + stance) * np.arange(count)
        end = offs[-1] + flight + stance
        aloft = (TIMES[:, None] - offs).clip(0, flight)
        self.flight += (4.9 * aloft * (flight - aloft)).sum(axis=1)
        push = min(stance / 2, 0.3)
        lows = sorted({*(offs - push).round(2), *(offs + flight + push).round(2)})
        lows = [low for n, low in enumerate(lows) if not n or low - lows[n - 1] > 0.05]
        keys = sorted(
            [(t, 0) for t in (start, end, *offs, *(offs + flight))] + [(t, 1) for t in lows]
        )
        low = through(*zip(*keys, strict=True))
        self.crouch += dip * low
        self.lean += dip * low * self.any(0.2, 1.3)
        now = smooth(1.0 * self.during(offs[0] - push, offs[-1] + flight + push), 0.1)
        self.swing += (now - 1.5 * low) * self.any(0, 2.2 if is_single else 0.6) * self.any()
        beat = np.cos(np.pi * (TIMES - offs[0] + stance / 2) / (flight + stance))
        if style == "jack":
            self.spread += now * (0.5 - 0.5 * beat)
        elif style == "skip" or self.chance(0.5):
            self.leaping += now * self.any(0.5, 2.2)
            if self.chance(0.2):
                self.bearing += self.during(start, end) * self.random.choice([-1.57, 1.57])
                self.spread += now * (1 - low) * 0.4
            elif style == "skip":
                self.scissors += now * self.any(0.5, 1.1) * (beat if self.chance(0.7) else 0.8)
        return end

    def bend(self, start):
        start += self.any(-0.4, 1)
        hold = self.any(0.05, 1.3) if self.chance(0.7) else self.any(1, 3.5)
        keys = start + np.cumsum([0, self.any(0.35, 1.4), hold, self.any(0.4, 1.5)])
        share = through(keys, [0, self.any(0.8, 1), self.any(0.9, 1), 0])
        squats = self.chance(0.3)
        self.crouch += share * (self.any(0.3, 1.25) if squats else self.any(0, 0.55) ** 2)
        lean = self.any(0.1, 1.2) if squats else self.any(0.2, 1.3 if self.chance(0.7) else 2.1)
        self.lean += share * lean
        self.swing += share * lean * self.any(-0.2, 1.1)
        for _ in range(2):
            if self.chance(0.25):
                self.fidget(start - self.any(0, 0.6), keys[-1] + self.any(0, 0.6))
        return keys[-1] + self.any(0, 1.2)

    def wave(self, start):
        end = start + self.any(1.3, 6.5)
        if self.chance(0.25):
            self.pose(start, end, WIDE_WAVE, self.any(0.45, 1.3))
        else:
            upper = self.any(0.1, 1), self.any(-1.7, 1.2), self.any(0, 1)
            reach = np.array([self.any(0.03, 0.8), 0, self.random.normal(0, 0.1)])
            middle = np.array([self.any(-0.3, 0.5), 1, self.any(0, 0.6)])
            poses = [(upper + side * 0.3 * reach, middle + side * reach) for side in SIDES]
            hertz, lag = self.any(0.6, 3) * self.chance(0.85), self.random.choice([0, 0.5])
            self.pose(start, end, poses, hertz, noise=0.08, lag=lag)
        if self.chance(0.25):
            self.rock(start, end)
        return end

    def gait(self, speed, running):
        """The thighs' and the knees' angles, and the rise of the hips."""
        stepping = (speed + 0.15 * abs(smooth(self.turning, 0.2))).clip(0, 6)
        walks = self.any(0.85, 1.15) * 1.85 * (np.maximum(stepping, 0.5) / 1.35) ** 0.45
        runs = self.any(2.3, 3.0) + 0.08 * stepping
        steps = walks + running * (runs - walks)
        phase = np.cumsum(steps) / RATE / 2 + self.any()
        walk, run = (
            np.array([np.interp(phase[:, None] + (0, 0.5), at, each, period=1) for each in curves])
            for at, curves in (WALK, RUN)
        )
        stride = (stepping / steps)[:, None] * self.any(0.85, 1.15)
        walk = walk * [stride / 0.72, (stride / 0.6).clip(0, 1) ** 0.7 * self.any(0.8, 1.1)]
        run = run * (stride / 1.2).clip(0, 1.3) ** 0.6 * self.random.uniform(0.8, 1.2, (2, 1, 1))
        thighs, knees = (smooth(each, 0.02) for each in walk + running[:, None] * (run - walk))
        walking = (
            self.any(0.008, 0.03) * stride[:, 0] / 0.7 * (np.cos(4 * np.pi * (phase - 0.28)) - 1)
        )
        flying = -self.any(0.02, 0.06) * np.cos(4 * np.pi * (phase - 0.16)) - 0.04
        return thighs, knees, walking + running * (flying - walking), np.sin(2 * np.pi * phase)

    def joints(self):
        """(frames, joints, 3) in the order of `tracks`."""
        random, any_, ones = self.random, self.any, np.ones((len(TIMES), 1))
        speed = smooth(self.speed, any_(0.15, 0.4))
        running = smooth(self.running, 0.2) * np.interp(speed, (0.6, 1.8), (0, 1))
        strides, knees, rise, rocking = self.gait(speed, running)
        restless = 1.3 * any_() ** 2
        lean = self.lean + any_(-0.05, 0.12) + running * any_(0, 0.3)
        lean = lean + 0.05 * restless * wander(random, 0.4)
        bearing, scissors = smooth(self.bearing, 0.15), np.outer(self.scissors, SIDES)
        folds, back = self.crouch[:, None] * 1.35, 0.14 * np.sin(self.lean.clip(0, 1.6))[:, None]
        out = (
            any_(0, 0.12) + 0.3 * self.spread[:, None] + strides * np.sin(bearing)[:, None] * SIDES
        )
        thighs = strides * abs(np.cos(bearing))[:, None] + folds + back + scissors * 0.5
        thighs = thighs + 0.5 * scissors.clip(0) + any_(0, 0.1) * SIDES * random.normal()
        knees = knees + 1.6 * folds + 1.3 * scissors.clip(0)
        legs = np.stack([hanging(thighs, out), hanging(thighs - knees, out)], axis=2) * 0.4
        planted = 0.4 * (hanging(folds + back, 0 * ones) + hanging(back - 0.6 * folds, 0 * ones))

        ahead = any_(0.2, 1.2) * -(strides - strides.mean(1, keepdims=True)) - 0.6 * scissors
        ahead = ahead + self.swing[:, None] + 0.1 * restless * wander(random, 0.4, 2)
        ahead = ahead - 0.25 * running[:, None]
        elbows = any_(0.1, 0.5) + (running * any_(0.6, 1.5))[:, None] + 0.4 * ahead.clip(0, 1)
        out = any_(0.08, 0.3) + any_(1.8, 2.6) * self.spread[:, None].clip(0) ** 1.5 + 0 * ahead
        arms = np.stack([hanging(ahead, out), hanging(ahead + elbows, out * any_(0.3, 1))], axis=2)
        arms = arms * (1 - self.posed.clip(0, 1))[..., None, None] + self.arms
        arms = unit(arms + np.array([1e-3, 0, 0])) * any_(0.23, 0.29)

        def paired(root, limb):
            chain = np.concatenate([np.broadcast_to(root, limb[:, :, :1].shape), limb], axis=2)
            chain = chain.cumsum(axis=2) * np.column_stack([SIDES, [1, 1], [1, 1]])[:, None]
            return chain.swapaxes(1, 2).reshape(len(TIMES), -1, 3)

        back_length = any_(0.33, 0.44)
        nod = 0.15 * restless * wander(random, 0.4) + any_(0, 0.5) * self.lean.clip(0, 1)
        neck = ones * (0, back_length + 0.04, 0)
        skull = neck + turned(ones * (0, any_(0.15, 0.2), 0), nod, 1, 2)
        trunk = np.stack([0 * neck, 0.7 * neck, skull], axis=1)
        upper = np.concatenate([trunk, paired((any_(0.13, 0.2), back_length, 0), arms)], axis=1)
        punching = any_(0, 0.6) * (arms[:, 0, 0, 2] - arms[:, 1, 0, 2]) / 0.26 * self.busy
        twist = 0.2 * restless * wander(random, 0.5) + smooth(punching, 0.05)
        upper = turned(upper, twist + any_(0, 0.2) * rocking * speed.clip(0, 1), 0, 2)
        curl, waist = any_(0, 0.9) * lean.clip(0, 1) + any_(-0.05, 0.2), 0.5 * neck[:, None]
        upper[:, 1:] = waist + turned(upper[:, 1:] - waist, curl, 1, 2)
        tilt = 0.04 * restless * wander(random, 0.4) + any_(-1, 1) * self.rocking
        upper = turned(turned(upper, lean - 0.6 * curl, 1, 2), tilt, 1, 0)
        feet = hanging(thighs - knees + 1.25, 0 * thighs)[:, :, None] * 0.13
        lower = paired((0.085, -0.05, 0), np.concatenate([legs, feet], axis=2))
        body = np.concatenate([upper, lower], axis=1) - planted * (0, 0, 1)
        body[..., 1] += (0.12 - planted[:, 0, 1] + rise + self.flight)[:, None]
        body[..., 0] += any_(0, 0.03) * (rocking * speed.clip(0, 1))[:, None]
        sway = 0.04 * restless * wander(random, 0.5, 1, 3) * (1, 0.1, 1)
        sway[:, 0, 0] += self.rocking
        body += sway * body[..., 1:2].clip(0, 1)
        heading = np.cumsum(smooth(self.turning, 0.2)) / RATE
        travel = (
            turned(ones * (0, 0, 1.0), heading + bearing, 2, 0) * (speed + self.leaping)[:, None]
        )
        return turned(body, heading, 2, 0) + travel.cumsum(axis=0)[:, None] / RATE


def motion(random):
    """Joints, traits and kinds. Clapping and boxing are standing, and a slow jog is a run."""
    puppet = Puppet(random)
    traits = kinds.traits_of(joints := puppet.joints())
    labels = kinds.kinds_of(traits)
    labels[(labels == kinds.WAVE) & (puppet.busy > 0)] = kinds.STAND
    labels[(smooth(puppet.running, 0.3) > 0.95) & (traits[:, 0] > 1.85)] = kinds.RUN
    return joints, traits, labels
