"""The panel that makes a verb from clips."""
