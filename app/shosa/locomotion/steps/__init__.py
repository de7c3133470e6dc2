"""The `steps` walker: steering within human limits, planned footsteps, and a body on top."""
