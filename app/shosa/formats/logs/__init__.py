"""Other engines' logs of where agents went and what their goals were."""
