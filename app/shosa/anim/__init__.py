"""What all sources of motion share: parts, layers, additive tracks and the splice."""
