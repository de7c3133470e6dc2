"""The agents of a stage as rows of arrays, and the frame that poses them."""
