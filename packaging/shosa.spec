# -*- mode: python -*-
"""What PyInstaller puts in the bundle. bundle.py runs this."""

import importlib.util
import re
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import notices
import without_cg

HERE, BUILD = Path(SPECPATH), Path(workpath).parent
PANDA = Path(importlib.util.find_spec("panda3d").origin).parent
HAS_CG = sys.platform != "linux"
ICON = None if sys.platform == "linux" else str(BUILD / "shosa.png")

# Panda3D loads these by name.
PLUGINS = re.compile(r"lib(pandagl|p3headlessgl|p3openal_audio)\.(so|dll|dylib)$")
# The graphics driver is the user's, and must meet the user's own copies of these. mvec is glibc's.
THE_SYSTEMS = re.compile(r"lib(stdc\+\+|gcc_s|z|X\w+|xcb[\w-]*|bsd|md|mvec|E?GL\w*|OpenGL)\.so")
UNREAD = re.compile(r"mpl-data/(sample_data|images|plot_directive)/")
FONTS = ["assets/fonts/Roboto/Roboto-Regular.ttf", "assets/fonts/Inconsolata-Medium.ttf"]
UNWANTED = ["readline", "tkinter", "curses", "setuptools", "pkg_resources", "shosa.speech.speaker"]
UNWANTED += ["onnxruntime", "pyopenjtalk"]
UNWANTED += [f"PIL.{name}" for name in ("AvifImagePlugin", "_avif", "_imagingcms", "_imagingtk")]
UNWANTED += ["sqlite3", "dbm", "numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"]

found = Analysis(
    [str(HERE / "launcher.py")],
    hiddenimports=collect_submodules("shosa", lambda name: name not in UNWANTED),
    binaries=[(str(path), "panda3d") for path in PANDA.iterdir() if PLUGINS.match(path.name)],
    datas=[
        *collect_data_files("shosa"),
        *copy_metadata("shosa"),
        *collect_data_files("imgui_bundle", includes=FONTS),
        (str(PANDA / "etc" / "Config.prc"), "panda3d/etc"),
        (str(BUILD / "cache"), "cache"),
    ],
    excludes=UNWANTED,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    module_collection_mode={"shosa": "pyz+py"},  # the cache is named after the sources
)
found.binaries = [
    (name, source, kind)
    for name, source, kind in found.binaries
    if not (THE_SYSTEMS.match(name) and "site-packages" not in source)
]

found.datas = [each for each in found.datas if not UNREAD.search(each[0].replace("\\", "/"))]

papers = BUILD / "THIRD-PARTY-NOTICES.txt"
papers.write_text(notices.compose(found.pure, found.binaries, has_cg=HAS_CG), "utf-8")
if not HAS_CG:
    without_cg.build_stand_ins(PANDA, BUILD)
    found.binaries = without_cg.with_stand_ins(found.binaries, BUILD)
found.datas += [(papers.name, str(papers), "DATA")]

program = EXE(
    PYZ(found.pure),
    found.scripts,
    [("X utf8", None, "OPTION")],  # a desktop may start it with no locale
    exclude_binaries=True,
    name="shosa",
    icon=ICON,
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,  # unless run from one
)
folder = COLLECT(program, found.binaries, found.datas, name="Shosa")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Shosa.app",
        icon=ICON,
        version=metadata.version("shosa"),
        info_plist={"NSHighResolutionCapable": True},
    )
