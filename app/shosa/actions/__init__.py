"""What agents do. Each action claims parts of a body, and the body decides between them."""
