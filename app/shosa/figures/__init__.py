"""The built-in characters and props."""
