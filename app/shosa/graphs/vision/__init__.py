"""From the pictures of one camera to a path through the graph."""
