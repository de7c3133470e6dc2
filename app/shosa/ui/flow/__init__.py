"""The Flow panel and the Demos menu."""
