"""Corrections in world space: limbs to targets, gaze, and hands clear of the body."""
