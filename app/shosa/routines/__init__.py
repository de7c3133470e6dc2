"""The keyed motions of a scene: things that the hands follow, and spins of the whole body."""
