"""Rotations, splines, the humanoid skeleton, and the plain types that every package shares."""
