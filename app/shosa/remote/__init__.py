"""A stage that is directed over a local WebSocket."""
