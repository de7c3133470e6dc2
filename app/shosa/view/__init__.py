"""Draws a stage, in a window or offscreen."""
