"""Shosa: virtual agents that gesture, yield and walk."""
