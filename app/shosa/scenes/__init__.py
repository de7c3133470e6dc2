"""Scene files, and the routines in them."""
