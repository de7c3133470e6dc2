"""The Ctrl and Cmd keys as they are labelled. On macOS ImGui reports each as the other."""

from imgui_bundle import imgui


def ctrl_is_down() -> bool:
    io = imgui.get_io()
    return io.key_super if io.config_mac_osx_behaviors else io.key_ctrl


def command_is_down() -> bool:
    """Cmd, or the Windows key. Its shortcuts belong to the desktop."""
    io = imgui.get_io()
    return io.key_ctrl if io.config_mac_osx_behaviors else io.key_super
