"""Reads who made a character and on what terms, and writes that into an export."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from shosa.formats.gltf.model_schema import Model
from shosa.motion.character import Credit

LONGEST = 2_000  # characters of one entry
OURS = "credits"  # the key in an export's `asset.extras`
REDISTRIBUTION, CHANGE, CHANGED_COPIES = FORBIDDEN = (
    "redistribution",
    "change",
    "redistribution of a changed copy",
)

# Each label's keys: in VRM 1.0, in VRM 0.x (with its spelling), and as Sketchfab writes them.
KEYS = {
    "Title": ("name", "title"),
    "Author": ("authors", "author"),
    "Copyright": ("copyrightInformation", "copyright"),
    "Contact": ("contactInformation",),
    "Source": ("references", "reference", "source"),
    "Licence": ("licenseUrl", "licenseName", "license"),
    "Other terms": ("otherLicenseUrl", "otherPermissionUrl"),
    "Third parties": ("thirdPartyLicenses",),
    "Performed by": ("avatarPermission", "allowedUserName"),
    "Commercial use": ("commercialUsage", "commercialUssageName"),
    "Violent use": ("allowExcessivelyViolentUsage", "violentUssageName"),
    "Sexual use": ("allowExcessivelySexualUsage", "sexualUssageName"),
    "Political use": ("allowPoliticalOrReligiousUsage",),
    "Hateful use": ("allowAntisocialOrHateUsage",),
    "Credit": ("creditNotation",),
    "Redistribution": ("allowRedistribution",),
    "Modification": ("modification",),
}
IN_NOTICE = ("Title", "Author", "Copyright", "Licence", "Other terms")
VRM1_DEFAULTS = {  # the specification's, for what a file leaves out
    "avatarPermission": "onlyAuthor",
    "commercialUsage": "personalNonProfit",
    "allowExcessivelyViolentUsage": False,
    "allowExcessivelySexualUsage": False,
    "allowPoliticalOrReligiousUsage": False,
    "allowAntisocialOrHateUsage": False,
    "creditNotation": "required",
    "allowRedistribution": False,
    "modification": "prohibited",
}
_NO_DERIVATIVES = re.compile(r"by[-_ ](nc[-_ ])?nd(?![a-z])", re.IGNORECASE)


def read_credit(model: Model) -> Credit:
    """From a VRM's own account, the glTF asset, or an earlier export of ours."""
    extras = model.asset.extras if isinstance(model.asset.extras, dict) else {}
    vrm0, vrm1 = model.extensions.vrm0, model.extensions.vrm1
    if not (vrm0 or vrm1) and (credit := _exported(extras.get(OURS))).facts:
        return credit
    meta = VRM1_DEFAULTS | vrm1.meta if vrm1 else vrm0.meta if vrm0 else extras
    meta = meta | {"copyright": model.asset.copyright}
    facts = {label: _text([meta.get(key) for key in keys]) for label, keys in KEYS.items()}
    forbids = _forbids(meta, f"{facts['Licence']} {facts['Other terms']}")
    return _credit(facts, forbids)


def asset_of(credits: Iterable[Credit]) -> dict[str, Any]:
    """The fields of a glTF asset: a notice for people to read, and all of the terms."""
    distinct = [credit for credit in dict.fromkeys(credits) if credit.facts]
    if not distinct:
        return {}
    notices = (
        "; ".join(f"{label}: {text}" for label, text in credit.facts if label in IN_NOTICE)
        for credit in distinct
    )
    entries = [dict(credit.facts) | {"Forbids": list(credit.forbids)} for credit in distinct]
    notice = "\n".join(each.removeprefix("Copyright: ") for each in notices if each)
    return {"extras": {OURS: entries}} | ({"copyright": notice} if notice else {})


def _forbids(meta: Mapping[str, Any], licences: str) -> set[str]:
    links = (parse_qsl(word.rstrip(",").partition("?")[2]) for word in licences.split())
    asked = {pair for link in links for pair in link}  # VRoid Hub puts its terms in the link
    modification = str(meta.get("modification", "")).lower()
    found = {
        REDISTRIBUTION: meta.get("allowRedistribution", True) is not True
        or "redistribution_prohibited" in licences.lower()
        or ("redistribution", "disallow") in asked,
        CHANGE: modification == "prohibited" or ("modification", "disallow") in asked,
        CHANGED_COPIES: modification == "allowmodification" or _NO_DERIVATIVES.search(licences),
    }
    return {what for what, is_forbidden in found.items() if is_forbidden}


def _exported(entries: object) -> Credit:
    """Of several characters in one file, any may be the one that is loaded, so all are credited."""
    own = [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
    facts = {label: _text([each.get(label) for each in own]) for label in KEYS}
    return _credit(facts, set(_text([each.get("Forbids") for each in own]).split(", ")))


def _credit(facts: Mapping[str, str], forbids: set[str]) -> Credit:
    said = tuple((label, text) for label, text in facts.items() if text)
    return Credit(said, tuple(what for what in FORBIDDEN if what in forbids))


def _text(values: list[Any]) -> str:
    """Texts, flags and lists of them, as one line. Anything else says nothing."""
    flat = [item for value in values for item in (value if isinstance(value, list) else [value])]
    words = (
        ("forbidden", "allowed")[each] if isinstance(each, bool) else " ".join(each.split())
        for each in flat
        if isinstance(each, bool | str)
    )
    return ", ".join(word for word in dict.fromkeys(words) if word)[:LONGEST]
