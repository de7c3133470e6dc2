"""A motion graph of the whole body, and directing it by choice and by performance."""
