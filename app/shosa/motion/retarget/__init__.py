"""Puts any humanoid's motion onto the one skeleton."""
