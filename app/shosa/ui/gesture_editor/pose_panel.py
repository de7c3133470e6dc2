"""The chosen key's pose in buttons and sliders: hand shapes, faces and exact angles."""

from collections.abc import Iterable

from imgui_bundle import imgui

from shosa.motion.skeleton import SIDES
from shosa.ui import widgets
from shosa.ui.gesture_editor.cursor import Cursor
from shosa.ui.gesture_editor.handles import Handles
from shosa.ui.gesture_editor.pad import describe
from shosa.ui.gesture_editor.parts import BENDS, Handle
from shosa.verbs.editing import poses
from shosa.verbs.editing.terms import faces, is_same
from shosa.verbs.key_poses import DIRECTIONS, Terms, body_file, mirrored

TABS = {"right": "Right arm", "left": "Left arm", "head": "Head", "trunk": "Body"}
BENT = {"head": ("head", "eyes"), "trunk": ("trunk", "hips")}  # the groups on those two tabs
FACE_TIPS = {
    "smile": "The corners of the mouth, down to up",
    "brows": "Lowered to raised",
    "sorrow": "The brows' inner ends: down is anger, and up is sorrow",
    "lids": "Drooping to wide",
    "mouth": "Shut to open",
    "blink": "Open to shut",
    "spread": "The lips, rounded to wide",
    "wink": "The right eye shut, to the left eye shut",
}
BEND_TIPS = {"bend": "Forward", "turn": "To the left", "tilt": "To the left"}


class PosePanel:
    def __init__(self) -> None:
        self._copied: Terms | None = None
        self._fine_face = False

    def draw(self, cursor: Cursor, handles: Handles) -> None:
        key, is_between = cursor.draft.file.keys[cursor.key], not cursor.is_on_key
        is_between &= not cursor.is_playing
        title = "Between keys" if is_between else f"Key {cursor.key + 1}: {key.phase or key.pose}"
        imgui.separator_text(widgets.literal(f"{title}, {describe(cursor.point)}"))
        if is_between:
            widgets.note("Click a key to pose it. Or drag a dot, and a key is added here.")
        elif cursor.is_at_end:
            widgets.note("A gesture ends at rest. Click an earlier key to pose it.")
        elif cursor.example is None:
            widgets.note(
                "This is a blend of the examples. Click one on the pad to pose it. "
                "Or drag a dot, and an example is added here."
            )
        else:
            self._whole_pose(cursor, cursor.example)
            self._face(cursor)
            imgui.separator()
            group = handles.chosen.group
            tab = group if group in TABS else "trunk"
            if chosen := _grid(TABS.values(), TABS[tab], len(TABS), "show"):
                tab = next(each for each in TABS if TABS[each] == chosen)
                handles.chosen = Handle(tab, "wrist" * (tab in SIDES))
            _arm(cursor, tab) if tab in SIDES else _bends(cursor, BENT[tab])
            _sharing(cursor)

    def _whole_pose(self, cursor: Cursor, example: int) -> None:
        width, pose = widgets.share_of_row(4), None
        if widgets.button("Copy", width, tip="Copy this pose, to paste on any key of any verb"):
            self._copied = cursor.terms
        imgui.same_line()
        imgui.begin_disabled(self._copied is None)
        pose = self._copied if widgets.button("Paste", width) else None
        imgui.end_disabled()
        imgui.same_line()
        if widgets.button("Mirror", width, tip="Exchange left and right in this pose"):
            pose = mirrored(cursor.terms)
        imgui.same_line()
        resets = widgets.button("Reset", width, tip="To the neutral pose" if example else "To rest")
        if pose or resets:
            with cursor.document.changing() as draft:
                if pose:
                    poses.set_pose(draft, cursor.key, example, pose)
                else:
                    poses.reset_pose(draft, cursor.key, example)

    def _face(self, cursor: Cursor) -> None:
        imgui.separator_text("Face")
        terms = cursor.terms
        worn = [
            name
            for name, face in faces().items()
            if all(is_same(at[1], value, terms.get(at)) for at, value in face.items())
        ]
        if name := _grid(faces(), "".join(worn[:1]), 4, "face"):
            cursor.set_terms(faces()[name])
        tip = "A slider for each of the face's controls"
        self._fine_face = widgets.checkbox("Fine-tune the face", self._fine_face, tip)
        for key, tip in FACE_TIPS.items() if self._fine_face else ():
            _slider(cursor, key, ("face", key), (-1.0, 1.0), tip)


def _arm(cursor: Cursor, side: str) -> None:
    terms, body = cursor.terms, body_file().value
    imgui.separator_text("Hand shape")
    if shape := _grid(body.hand, str(terms.get((side, "hand"), body.rest.hand)), 4, "hand"):
        cursor.set_terms({(side, "hand"): shape})
    imgui.separator_text("The palm faces")
    if way := _grid(DIRECTIONS, str(terms.get((side, "palm"))), 6, "palm"):
        cursor.set_terms({(side, "palm"): way})
    _slider(cursor, "elbow", (side, "elbow"), (-60, 120), "How far it swings out")
    _slider(cursor, "flex", (side, "flex"), (-70, 70), "The wrist's bend toward the palm")
    lift, forward = terms.get((side, "shoulder"), (0.0, 0.0))
    tip = "The shoulder's lift. Right-click for 0."
    if (lifted := widgets.slider("shrug", lift, (-15, 35, 0), "%.0f°", tip)) != lift:
        cursor.set_terms({(side, "shoulder"): (lifted, forward)})
    width = widgets.share_of_row(2)
    tip = "Let the hand follow the forearm again"
    if widgets.button("Straighten the wrist", width, tip=tip):
        cursor.set_terms({(side, "fingers"): None, (side, "flex"): 0.0})
    imgui.same_line()
    if widgets.button("Both arms alike", width, tip="Give the other arm this one's pose"):
        arm = {at: value for at, value in terms.items() if at[0] == side}
        others = {at: value for at, value in terms.items() if at[0] not in SIDES}
        with cursor.document.changing() as draft:
            poses.set_pose(draft, cursor.key, cursor.example or 0, others | arm | mirrored(arm))


def _bends(cursor: Cursor, groups: Iterable[str]) -> None:
    for group in groups:
        imgui.separator_text(Handle(group).name.capitalize())
        imgui.push_id(group)
        for key in BENDS[: 2 if group == "eyes" else 3]:
            _slider(cursor, key, (group, key), (-60, 60), BEND_TIPS[key])
        imgui.pop_id()


def _sharing(cursor: Cursor) -> None:
    """Say which other keys change with this one."""
    draft, keys = cursor.draft, cursor.draft.file.keys
    name = keys[cursor.key].pose
    family = [] if name == "rest" else [name, *draft.followers(name)]
    family += [pose for pose, (goal, _) in draft.breakdowns.items() if goal in family]
    others = [
        key.phase or f"key {index + 1}"
        for index, key in enumerate(keys)
        if key.pose in family and index != cursor.key
    ]
    if others:
        imgui.separator()
        widgets.note(f"These keys share this pose: {', '.join(others)}.")
    is_shared = name != "rest" and sum(key.pose == name for key in keys) > 1
    tip = "Your changes to this key will then not affect the others."
    if is_shared and widgets.button("Give this key a pose of its own", -1, tip=tip):
        with cursor.document.changing() as twin:
            twin.give_own_pose(cursor.key)


def _slider(
    cursor: Cursor, label: str, at: tuple[str, str], span: tuple[float, float], tip: str
) -> None:
    value, style = float(cursor.terms.get(at, 0.0)), "%+.2f" if at[0] == "face" else "%.0f°"
    moved = widgets.slider(label, value, (*span, 0.0), style, f"{tip}. Right-click for 0.")
    if moved != value:
        cursor.set_terms({at: moved})


def _grid(names: Iterable[str], lit: str, columns: int, kind: str) -> str:
    """Returns the name that was pressed, if any."""
    width, pressed = widgets.share_of_row(columns), ""
    imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)
    for index, name in enumerate(names):
        if index % columns:
            imgui.same_line()
        if widgets.button(name, width, lit=name == lit, name=f"{kind} {name}"):
            pressed = name
    imgui.pop_style_var()
    return pressed
