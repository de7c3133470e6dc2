"""The choices on the stage: a ghost, a trail and a numbered tag for each."""

import math
from typing import NamedTuple

import numpy as np
from imgui_bundle import ImVec2, imgui

from shosa.graphs.search import Offer
from shosa.graphs.tracks import RATE
from shosa.motion.jit import Array
from shosa.motion.kinematics import Pose
from shosa.motion.skeleton import HIPS
from shosa.stage.graph_probe import GraphProbe
from shosa.ui import theme, widgets
from shosa.ui.direct.placing import stand_aside
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import Ghost, Mark, Trail, View, picking
from shosa.view.capsules import capsules

COLOURS = ((0.25, 0.55, 0.95), (0.98, 0.66, 0.1), (0.2, 0.72, 0.42), (0.72, 0.4, 0.95))
OPACITY, LIT_OPACITY = 0.55, 0.85
GLIDING = 9.0  # 1/s at which a ghost follows its place
TAG_HEIGHT = 0.25  # m above the highest joint
PICK_MARGIN = 0.08  # m
PREVIEW_LEAD = 30  # ticks of the way to an action that a ghost under the pointer plays first


class Shown(NamedTuple):
    offer: Offer
    pose: Pose
    trail: Array
    aside: complex
    place: Array  # of its hips, as it glides


class Choices:
    def __init__(self, session: Session, view: View) -> None:
        self.shown: list[Shown] = []
        self.pointed = ""  # the name of the choice that the pointer is on
        self._session, self._view = session, view
        self._tags: dict[str, widgets.Box] = {}
        self._pointed_for = 0.0
        self._role = 0  # its id
        self._asides: dict[str, complex] = {}  # kept, so that a choice comes back where it was

    def update(self, role: GraphProbe | None, right: float) -> None:
        """Place them and draw their tags, which stay to the left of `right`."""
        io, before = imgui.get_io(), {each.offer.name: each for each in self.shown}
        if imgui.is_mouse_pos_valid() and not io.want_capture_mouse:
            self.pointed = self.at((io.mouse_pos.x, io.mouse_pos.y))
        self._pointed_for = self._pointed_for + io.delta_time if self.pointed else 0.0
        self.shown, self._tags = [], {}
        if role is None:
            return
        poses = {each.name: role.pose(each, each.height) for each in role.offers}
        self._stand_aside(role, {name: _on_floor(pose.positions) for name, pose in poses.items()})
        for offer in role.offers:
            pose, old, aside = poses[offer.name], before.get(offer.name), self._asides[offer.name]
            place = np.add(pose.positions[HIPS], (aside.imag, 0, aside.real))
            if old:
                place = place + (old.place - place) * math.exp(-GLIDING * io.delta_time)
            moved = (place - pose.positions[HIPS]) * (1, 0, 1)
            if offer.name == self.pointed:
                pose = role.pose(offer, self._previewed(offer))
            trail = role.trail(offer)
            pose = pose._replace(positions=pose.positions + moved)
            self.shown.append(Shown(offer, pose, trail, aside, place))
            self._tag(len(self.shown) - 1, right)

    def at(self, pixel: tuple[float, float]) -> str:
        """The name of the choice whose tag or ghost is under a pixel."""
        for name, (left, top, right, bottom) in self._tags.items():
            if left <= pixel[0] <= right and top <= pixel[1] <= bottom:
                return name
        if not (self.shown and self._session.selected):
            return ""
        ends, radii = capsules([(ghost.character, ghost.pose) for ghost in self.ghosts()])
        hits = picking.hit_capsules(self._view.camera.ray(pixel), ends, radii + PICK_MARGIN)
        if np.isfinite(hits).any():
            return self.shown[int(hits.min(axis=1).argmin())].offer.name
        held = [each for each in self.shown if each.offer.name == self.pointed]  # and moving
        near = held and math.dist(self._view.camera.project(held[0].place), pixel) < em(3)
        return self.pointed if near else ""

    def ghosts(self) -> list[Ghost]:
        if not self._session.selected:
            return []
        character = self._session.probe.character
        return [Ghost(character, each.pose, self._paint(n)) for n, each in enumerate(self.shown)]

    def marks(self) -> list[Mark]:
        marks: list[Mark] = []
        for index, each in enumerate(self.shown):
            marks.append(Trail(each.trail[::3], 0.06, self._paint(index)))
            if each.aside:  # dashes lead from it to where the action is really done
                real = each.trail[each.offer.height - len(each.offer.route.frames)]
                dashes = np.linspace(real, each.place[::2], 8).reshape(-1, 2, 2)
                marks += [Trail(dash, 0.035, self._paint(index)) for dash in dashes]
        return marks

    def _paint(self, index: int) -> tuple[float, float, float, float]:
        lit = self.shown[index].offer.name == self.pointed
        return *COLOURS[index], LIT_OPACITY if lit else OPACITY

    def _previewed(self, offer: Offer) -> int:
        """From its height on, and then round again from a little before."""
        first, last = max(offer.height - PREVIEW_LEAD, 0), len(offer.route.frames)
        return first + (offer.height - first + int(self._pointed_for * RATE)) % (last - first)

    def _stand_aside(self, role: GraphProbe, reals: dict[str, complex]) -> None:
        """Those that go furthest choose first, and each allows for where the others were."""
        yaw = self._view.camera.yaw
        people, own = role.people, _on_floor(self._session.agent.positions)
        if role.id != self._role:
            self._role, self._asides = role.id, {}
        asides = self._asides
        for name in sorted(reals, key=lambda name: -abs(reals[name] - own)):
            others = [at + asides[n] for n, at in reals.items() if n != name and n in asides]
            bodies = np.r_[people, own, others]
            asides[name] = stand_aside(
                reals[name], yaw, role.room, people, bodies, asides.get(name)
            )

    def _tag(self, index: int, right: float) -> None:
        each, height = self.shown[index], imgui.get_io().display_size.y
        above = each.place * (1, 0, 1) + (0, each.pose.positions[:, 1].max() + TAG_HEIGHT, 0)
        x, y = np.nan_to_num(self._view.camera.project(above), nan=height).tolist()
        text, pad = f"{index + 1}  {each.offer.name}", em(0.35)
        size = imgui.calc_text_size(text)
        wide, tall = size.x + 2 * pad, size.y + pad
        x, y = min(max(x - wide / 2, 0), right - wide), min(max(y - tall, em(2)), height - tall)
        for left, top, end, bottom in sorted(self._tags.values(), key=lambda box: box[1]):
            if x < end and left < x + wide and y < bottom and top < y + tall:
                y = bottom + 1
        pen, box = imgui.get_background_draw_list(), (x, y, x + wide, y + tall)
        self._tags[each.offer.name] = widgets.places[f"tag {index + 1}"] = box
        colour = theme.packed(imgui.ImVec4(*COLOURS[index], 1))
        pen.add_rect_filled(ImVec2(x, y), ImVec2(*box[2:]), colour, pad)
        pen.add_text(ImVec2(round(x + pad), round(y + pad / 2)), theme.packed(theme.WELL), text)


def _on_floor(positions: Array) -> complex:
    return complex(positions[HIPS, 2], positions[HIPS, 0])
