"""Scripts and speech: reading and scheduling BML, and the timing of words and mouth shapes."""
