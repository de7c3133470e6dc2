"""The keyboard."""

from imgui_bundle import imgui

from shosa.ui.options import Options
from shosa.ui.session import Session
from shosa.view import View


def _pressed(name: str, *, repeats: bool = False) -> bool:
    key = getattr(imgui.Key, f"_{name}" if name.isdigit() else name.lower())
    return imgui.is_key_pressed(key, repeats)


def read_keys(session: Session, view: View, options: Options) -> None:
    io = imgui.get_io()
    if io.want_text_input:
        return
    for verb, key in session.shortcuts.items():
        if key and _pressed(key):
            session.ask_for(verb, hold=io.key_shift, queue=io.key_ctrl)
    if _pressed("escape"):
        if options.help or session.problem or session.aiming:
            options.help, session.problem, session.aiming = False, "", None
        else:
            session.stop()
    if _pressed("x"):
        session.agent.halt()
    if _pressed("tab") and not io.key_alt:
        session.select_next()
    if _pressed("period", repeats=True):
        session.single_step()
    if _pressed("c"):
        options.follow = False
        view.reset_camera()
    session.paused ^= _pressed("space")
    session.slow ^= _pressed("s")
    options.follow ^= _pressed("f")
    options.debug ^= _pressed("d")
    options.panels ^= _pressed("v")
    options.help ^= _pressed("h") or _pressed("f1")
