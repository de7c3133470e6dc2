"""Walkers that play clips. They share one player, and differ in how they choose the next frame."""
