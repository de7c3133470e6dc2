"""Measures of responsiveness, footwork and continuity."""
