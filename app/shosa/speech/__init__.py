"""Text, voices and lip sync. Nothing here knows of a stage."""
