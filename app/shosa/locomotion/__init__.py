"""Ways of walking, behind one protocol, and route finding."""
