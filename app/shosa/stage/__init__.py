"""The stage, its agents, and the commands and events that pass between them and a user."""
