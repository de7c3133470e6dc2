"""The debug overlay: one module for each of its tabs."""
