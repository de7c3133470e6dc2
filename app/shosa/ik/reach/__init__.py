"""The prioritised solver that takes wrists to goals. `docs/hands.md` derives it."""
