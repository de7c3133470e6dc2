"""What the user has switched on in the window. None of it affects the stage."""

from dataclasses import dataclass


@dataclass
class Options:
    scale: float = 1.0  # of text and panels
    quality: str = "auto"
    follow: bool = False
    panels: bool = True
    debug: bool = False
    help: bool = False
    hint: bool = False
    skeleton: bool = False
    footprints: bool = False
    hand_trails: bool = False
    quit: bool = False
