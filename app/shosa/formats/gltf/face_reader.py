"""Finds which of a file's morph targets make each of the face's shapes."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from shosa.formats.gltf.model_schema import Expression, Mesh, Model, MorphBind
from shosa.formats.gltf.vrm0_materials import material_binds
from shosa.motion.expressions import LOOKS, SHAPES

Moves = Callable[[int, int], bool]  # whether a morph target, by node and index, moves the body

VRM0_NAMES = {"a": "aa", "i": "ih", "u": "ou", "joy": "happy", "sorrow": "sad", "fun": "relaxed"}
VRM0_NAMES |= {"e": "ee", "o": "oh", "blinkl": "blinkleft", "blinkr": "blinkright"}
MOODS = ("happy", "sad", "angry", "surprised")
FEATURES = ("smile", "frown", "browsUp", "browsDown", "browsInnerUp", "eyesWide")

ARKIT_CONSONANTS = {
    "PP": {"mouthpress*": 0.5, "mouthrolllower": 0.3, "mouthrollupper": 0.3},
    "FF": {"mouthrolllower": 0.7, "mouthupperup*": 0.3, "jawopen": 0.04},
    "TH": {"mouthupperup*": 0.2, "jawopen": 0.18, "tongueout": 0.3},
    "DD": {"mouthlowerdown*": 0.3, "mouthupperup*": 0.2, "jawopen": 0.12},
    "kk": {"mouthlowerdown*": 0.25, "mouthstretch*": 0.2, "jawopen": 0.22},
    "CH": {"mouthfunnel": 0.6, "mouthupperup*": 0.3, "mouthlowerdown*": 0.2},
    "SS": {"mouthlowerdown*": 0.4, "mouthupperup*": 0.3, "mouthstretch*": 0.3},
    "nn": {"mouthlowerdown*": 0.15, "jawopen": 0.16},
    "RR": {"mouthfunnel": 0.35, "mouthpucker": 0.3, "jawopen": 0.1},
}


def _own(*names: str) -> list[dict[str, float]]:
    """Targets that each make the whole shape."""
    return [{name: 1.0} for name in names]


# For each shape, the sets of names to try in turn, with their weights. "*" is each side.
# "fcl" begins VRoid's names and "vrc" VRChat's; the Japanese ones are MikuMikuDance's.
TARGETS: dict[str, tuple[dict[str, float], ...]] = {
    "blink": (
        *_own("eyeblink*", "blink", "eyesclosed", "fcleyeclose", "まばたき"),
        *_own("blink*", "vrcblink*", "eyeblink", "fcleyeclose*"),
        {"ウィンク2": 1.0, "ウィンク2右": 1.0},
    ),
    "blinkLeft": (
        *_own(
            "eyeblinkleft", "blinkleft", "vrcblinkleft", "fcleyecloseleft", "ウィンク2", "ウィンク"
        ),
    ),
    "blinkRight": (
        *_own("eyeblinkright", "blinkright", "vrcblinkright", "fcleyecloseright"),
        *_own("ウィンク2右", "ウィンク右"),
    ),
    "aa": (
        *_own("visemeaa"),
        {"jawopen": 0.6},
        *_own("mouthopen", "vrcvaa", "fclmtha", "あ", "aa", "a"),
    ),
    "ih": (
        *_own("visemei", "visemeih"),
        {"mouthstretch*": 0.6, "mouthupperup*": 0.3, "jawopen": 0.1},
        *_own("vrcvih", "fclmthi", "い", "ih", "i"),
    ),
    "ou": (
        *_own("visemeu", "visemeou"),
        {"mouthpucker": 0.8, "mouthfunnel": 0.5, "jawopen": 0.1},
        *_own("vrcvou", "fclmthu", "う", "ou", "u"),
    ),
    "ee": (
        *_own("visemee", "visemeee", "vrcve", "vrcvee", "fclmthe", "え", "ee", "e"),
        {"mouthstretch*": 0.35, "jawopen": 0.3, "mouthlowerdown*": 0.2},
    ),
    "oh": (
        *_own("visemeo", "visemeoh", "vrcvoh", "fclmtho", "お", "oh", "o"),
        {"mouthfunnel": 0.55, "jawopen": 0.35, "mouthpucker": 0.35},
    ),
    **{
        name: (*_own(f"viseme{name.lower()}", f"vrcv{name.lower()}"), arkit)
        for name, arkit in ARKIT_CONSONANTS.items()
    },
    "smile": (
        {"mouthsmile*": 0.7, "cheeksquint*": 0.4},
        {"mouthsmile": 0.7},
        *_own("smile", "fclmthfun"),
        *({name: 1.0, "にこり": 0.6} for name in ("口角上げ", "にっこり", "にやり")),
    ),
    "frown": (*_own("mouthfrown*", "mouthfrown", "frown", "fclmthangry", "口角下げ", "への字"),),
    "browsUp": ({"browouterup*": 0.8, "browinnerup": 0.5}, *_own("fclbrwsurprised", "上")),
    "browsDown": (*_own("browdown*", "fclbrwangry", "怒り", "下"),),
    "browsInnerUp": (*_own("browinnerup", "browinnerup*", "fclbrwsorrow", "困る"),),
    "eyesWide": ({"eyewide*": 0.8}, *_own("fcleyespread", "びっくり")),
    "happy": ({"happy": 1.0}, {"joy": 1.0}, {"fclallfun": 1.0}),
    "sad": ({"sad": 1.0}, {"sorrow": 1.0}, {"fclallsorrow": 1.0}),
    "angry": ({"angry": 1.0}, {"fclallangry": 1.0}),
    "surprised": ({"surprised": 1.0}, {"fclallsurprised": 1.0}),
    "lookLeft": ({"eyelookoutleft": 1.0, "eyelookinright": 1.0},),
    "lookRight": ({"eyelookinleft": 1.0, "eyelookoutright": 1.0},),
    "lookUp": ({"eyelookup*": 1.0},),
    "lookDown": ({"eyelookdown*": 1.0},),
}


def find_shapes(model: Model, moves: Moves, *, with_looks: bool) -> dict[str, Expression]:
    """By name in `SHAPES`. What a VRM declares comes before what its targets' names suggest.

    A shape whose morph targets are empty is passed over.
    """
    declared = {
        name: each
        for name, each in _declared(model).items()
        if each.texture_transform_binds
        or each.material_color_binds
        or _moved(each.morph_target_binds, moves)
    }
    shapes = {name: declared[name.lower()] for name in SHAPES if name.lower() in declared}
    if "blink" not in shapes and {"blinkleft", "blinkright"} <= declared.keys():
        shapes["blink"] = _mixed(declared["blinkleft"], declared["blinkright"], 1.0)
    if relaxed := declared.get("relaxed"):
        # "happy" is mostly a laugh with the eyes shut, which is too much for a good mood.
        happy = shapes.setdefault("happy", relaxed)
        if not (happy.is_binary or happy.texture_transform_binds or happy.material_color_binds):
            shapes["happy"] = _mixed(happy, relaxed, 0.5)
    named = _named(model, moves)
    by_parts = "frown" in named and "smile" in named and not any(name in shapes for name in MOODS)
    if by_parts:
        unwanted = set(MOODS)
    elif any(name in shapes for name in MOODS):
        unwanted = set(FEATURES)
    else:
        unwanted = {"happy"} if "smile" in named else set()
    shapes = {name: each for name, each in named.items() if name not in unwanted} | shapes
    return {n: each for n, each in shapes.items() if with_looks or n not in LOOKS}


def _mixed(first: Expression, second: Expression, share: float) -> Expression:
    binds = (*first.morph_target_binds, *second.morph_target_binds)
    scaled = tuple(replace(bind, weight=bind.weight * share) for bind in binds)
    mixed = replace(first, morph_target_binds=scaled)
    if share < 1:
        return mixed
    return replace(
        mixed,
        material_color_binds=first.material_color_binds + second.material_color_binds,
        texture_transform_binds=first.texture_transform_binds + second.texture_transform_binds,
    )


def _declared(model: Model) -> dict[str, Expression]:
    """By their VRM 1.0 names, in lower case."""
    found = {}
    if vrm1 := model.extensions.vrm1:
        found = {name.lower(): each for name, each in vrm1.expressions.preset.items()}
    elif vrm0 := model.extensions.vrm0:
        users: dict[int | None, list[int]] = {}
        for index, node in enumerate(model.nodes):
            users.setdefault(node.mesh, []).append(index)
        for group in vrm0.blend_shape_master.blend_shape_groups:
            name = _plain(group.name if group.preset_name in ("", "unknown") else group.preset_name)
            binds = tuple(
                MorphBind(bind.index, bind.weight / 100, node)
                for bind in group.binds
                for node in users.get(bind.mesh, ())
            )
            colours, slides = material_binds(group, model.materials)
            found[VRM0_NAMES.get(name, name)] = Expression(binds, colours, slides, group.is_binary)
    return found


def _named(model: Model, moves: Moves) -> dict[str, Expression]:
    targets: dict[str, list[tuple[int, int]]] = {}
    for node, source in enumerate(model.nodes):
        if source.mesh is not None and source.mesh < len(model.meshes):
            for index, name in enumerate(_target_names(model.meshes[source.mesh])):
                for spelling in _spellings(str(name)):
                    targets.setdefault(spelling, []).append((node, index))
    shapes = {}
    for shape, choices in TARGETS.items():
        options = [
            [
                [MorphBind(index, weight, node) for node, index in targets.get(name, ())]
                for name, weight in weights.items()
            ]
            for weights in (*choices, {shape.lower(): 1.0})
            if next(iter(weights)) in targets
        ]
        if binds := _working(options, moves):
            shapes[shape] = Expression(binds)
    return shapes


def _working(options: list[list[list[MorphBind]]], moves: Moves) -> tuple[MorphBind, ...]:
    """The first option, or a later one that works on meshes where the first is empty.

    An option has the binds of each of its names, and the first name is its main one.
    """
    moved = [_moved(option[0], moves) for option in options]
    working = [
        option
        for option, own in zip(options, moved, strict=True)
        if own
        and not any(own < other and (other - own) & {b.node for b in option[0]} for other in moved)
    ]
    whole = (tuple(bind for binds in option for bind in binds) for option in (*working, *options))
    return next((binds for binds in whole if _moved(binds, moves)), ())


def _moved(binds: Iterable[MorphBind], moves: Moves) -> set[int]:
    """The nodes that these change."""
    return {bind.node for bind in binds if bind.weight and moves(bind.node, bind.index)}


def _target_names(mesh: Mesh) -> list[Any]:
    for extras in (mesh.extras, *(primitive.extras for primitive in mesh.primitives)):
        if isinstance(extras, dict) and isinstance(names := extras.get("targetNames"), list):
            return names
    return []


def _spellings(name: str) -> Iterator[str]:
    """Such as "eyeblinkleft" and "eyeblink*" for "blendShape1.eyeBlink_L".

    Rocketbox numbers its names, as in "AK_09_EyeBlinkLeft" and the viseme "AA_VI_10_aa".
    """
    name = unicodedata.normalize("NFKC", name).lower()  # kana and digits come in two widths
    name = re.sub(r"^(.*[._])?aa_vi_\d+_", "viseme_", re.sub(r"^(.*[._])?ak_\d+_", "", name))
    name = re.sub(r"[._ -]l$", "left", name)
    name = re.sub(r"[._ -]r$", "right", name)
    name = _plain(re.sub(r"^.*(?=fcl_)|^(?!vrc\.).*[.:]", "", name))
    yield name
    if (either := re.sub("(left|right)$", "*", name)) != name:
        yield either


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
