"""Gathers the licences of what has gone into the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: a name, the file it came from, and its kind

PREFACE = Path(__file__).with_name("notices-preface.txt")
BUILT_IN = Path(__file__).with_name("licences")  # that the packages' wheels leave out
CG = BUILT_IN / "nvidia-cg.txt"
COMMON = Path("/usr/share/common-licenses")
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
RULE = "=" * 79


def compose(modules: Iterable[Entry], binaries: Iterable[Entry], *, has_cg: bool) -> str:
    tops = {name.partition(".")[0] for name, _, _ in modules}
    tops |= {name.partition(".")[0] for name, _, kind in binaries if kind == "EXTENSION"}
    homes = metadata.packages_distributions()
    packages = {home for top in tops for home in homes.get(top, ())} | {"pyinstaller"}
    texts = sorted(BUILT_IN.glob("*.txt"))
    sections = [
        (f"Python {sys.version.split()[0]}", _python()),
        *(_package(name) for name in sorted(packages, key=str.lower)),
        *((path.stem, _read(path)) for path in texts if has_cg or path != CG),
        *_system_libraries(binaries),
    ]
    sections += _referred_to("".join(text for _, text in sections))
    titled = (f"{RULE}\n{title}\n{RULE}\n\n{text.strip()}\n" for title, text in sections)
    return "\n".join([_read(PREFACE), *titled])


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _python() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            return _read(path)
    raise SystemExit(f"There is no LICENSE.txt in {sys.base_prefix}, and the bundle needs it.")


def _package(name: str) -> tuple[str, str]:
    package = metadata.distribution(name)
    files = [
        file
        for file in package.files or ()
        if (LICENCE_FILE.search(file.name) or "licenses" in file.parts)
        and file.suffix not in (".py", ".pyc", ".pyi")
    ]
    texts = [f"--- {file}\n\n{_read(Path(str(file.locate())))}" for file in files]
    if not texts and not (BUILT_IN / f"{name}.txt").is_file():
        raise SystemExit(f"{name} has no licence file; put its text in {BUILT_IN}/{name}.txt.")
    return f"{package.name} {package.version}", "\n".join(texts or [f'See "{name}", below.'])


def _referred_to(text: str) -> list[tuple[str, str]]:
    """Debian's notices give only the names of the commonest licences."""
    names = sorted(set(re.findall(rf"{COMMON.as_posix()}/([\w.-]*\w)", text)))
    return [
        (str(COMMON / name), _read(COMMON / name)) for name in names if (COMMON / name).exists()
    ]


def _system_libraries(binaries: Iterable[Entry]) -> Iterator[tuple[str, str]]:
    """Those that came from neither a package nor Python, but from the system that built it."""
    for name, source, kind in sorted(binaries):
        ours = "site-packages" in source or name.startswith("libpython")
        if kind == "BINARY" and not ours:
            text = _debian_copyright(Path(source))
            if text is None:
                print(f"Add the licence of {source} to the notices by hand.", file=sys.stderr)
            yield name, text or "From the system on which the bundle was built."


def _debian_copyright(library: Path) -> str | None:
    if not shutil.which("dpkg-query"):
        return None
    command = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    owner = subprocess.run(command, capture_output=True, text=True).stdout.partition(":")[0]
    path = Path("/usr/share/doc", owner, "copyright")
    return _read(path) if owner and path.is_file() else None
