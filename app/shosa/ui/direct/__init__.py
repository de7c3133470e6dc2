"""Directing by choice and by performance, and a look at the graph."""
