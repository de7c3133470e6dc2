"""Which key plays which gesture."""

import functools

from shosa.verbs.library import Library

SHORTCUTS = "1234567890QWERTYUIOP"


@functools.lru_cache(maxsize=2)
def assign_shortcuts(library: Library) -> dict[str, str]:
    """Each gesture's key, in the keyboard's order: its own wish if that is free, else the next."""
    keys: dict[str, str] = {}
    for wishes_only in (True, False):
        for name in [name for name in library.named(conversational=False) if name not in keys]:
            free = [key for key in SHORTCUTS if key not in keys.values()]
            if (wish := library.gesture(name).shortcut) in free:
                keys[name] = wish
            elif not wishes_only:
                keys[name] = free[0] if free else ""
    return dict(sorted(keys.items(), key=lambda pair: (not pair[1], SHORTCUTS.find(pair[1]))))
