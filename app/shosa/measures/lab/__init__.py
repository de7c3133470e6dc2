"""Experiments on responsiveness, and their reports."""
