"""Agents that are directed through a motion graph, by choice or by performance."""
