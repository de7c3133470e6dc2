"""BML's behaviours, each as an act that an agent carries out point by point."""
