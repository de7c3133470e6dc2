"""Takes any walker, which knows only a level floor, over steps and slopes and past holes."""
