"""Verbs whose examples are clips."""
