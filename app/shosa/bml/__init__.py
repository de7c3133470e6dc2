"""Reads, schedules and performs scripts in the Behavior Markup Language."""
