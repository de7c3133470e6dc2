"""Looks up any Piper voice by its name, at the commit that the usual voices come from."""

import hashlib
import re
from urllib.parse import quote

import requests

from shosa.errors import BadValueError
from shosa.formats import sets
from shosa.speech import voices

NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w{1,60})-(x_low|low|medium|high)")
FORM = "A Piper voice is named LANGUAGE-NAME-QUALITY, such as en_US-lessac-medium"
LIST = "https://huggingface.co/rhasspy/piper-voices"
MOST_TEXT = 1_000_000  # bytes of a voice's settings or its model card
_PLAIN = {"Accept-Encoding": "identity"}  # or the size and the hash are of a packed file


def look_up(name: str, mirror: str | None = None) -> sets.MotionSet:
    """Its files, with their sizes and hashes, and its model card as the licence."""
    if not (parts := NAME.fullmatch(name)):
        raise BadValueError(f"{name!r:.80} is not the name of a voice. {FORM}; see {LIST}")
    usual, (language, family, speaker, quality) = voices.catalogue(), parts.groups()
    home = f"{usual.url}{family}/{language}/{quote(speaker)}/{quality}/"
    folder = sets.mirror_folder(mirror) or home
    model, settings = f"{name}.onnx", f"{name}.onnx.json"
    with sets.explained(voices.usual_folder(), folder):
        files = {settings: _small_file(folder + quote(settings))}
        files[model] = files[settings] and _large_file(folder + quote(model))
        card = _contents(f"{folder}MODEL_CARD") if files[model] else None
    if not files[model]:
        raise BadValueError(f"there is no voice {name} at {mirror or LIST}. {FORM}")
    lines = (card or b"").decode(errors="replace").splitlines()
    shown = ["".join(filter(str.isprintable, line)) for line in lines if line.strip()]
    return sets.MotionSet(
        about="A Piper voice",
        licence="\n    ".join(["as its model card says", *shown])
        if shown
        else f"Unknown, since the server gave no model card. Read {home}MODEL_CARD before use.",
        credit=usual.credit,
        url=folder,
        files={file: entry for file, entry in files.items() if entry},
    )


def _large_file(url: str) -> sets.Entry | None:
    """The hub gives its SHA-256 as a tag, in the answer that redirects to its store."""
    answer = requests.head(url, headers=_PLAIN, timeout=sets.TIMEOUT, allow_redirects=True)
    if answer.status_code == 404:
        return None
    answer.raise_for_status()
    size = answer.headers.get("Content-Length", "")
    if not size.isdecimal():
        raise sets.DownloadError(f"{url}: the server did not say how large it is")
    return sets.Entry(bytes=int(size), sha256=_stated_hash(answer, 64))


def _small_file(url: str) -> sets.Entry | None:
    data = _contents(url)
    return sets.Entry(bytes=len(data), sha256=hashlib.sha256(data).hexdigest()) if data else None


def _contents(url: str) -> bytes | None:
    """Of a small file, which the hub tags with Git's hash of it."""
    with requests.get(url, headers=_PLAIN, timeout=sets.TIMEOUT, stream=True) as answer:
        if answer.status_code == 404:
            return None
        answer.raise_for_status()
        data = b""
        for chunk in answer.iter_content(sets.CHUNK):
            if len(data := data + chunk) > MOST_TEXT:
                raise sets.DownloadError(f"{url}: this is too large to be the expected file")
    found = hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()
    if _stated_hash(answer, 40) not in ("", found):
        raise sets.DownloadError(f"{url}: this is not the expected file (its hash differs)")
    return data


def _stated_hash(answer: requests.Response, digits: int) -> str:
    """Only the hub's tags are hashes of the contents, and it names the commit beside them."""
    for each in (*answer.history, answer):
        tag = each.headers.get("X-Linked-ETag") or each.headers.get("ETag", "")
        found = re.fullmatch(rf'(?:W/)?"?([0-9a-f]{{{digits}}})"?', tag)
        if found and "X-Repo-Commit" in each.headers:
            return found[1]
    return ""
