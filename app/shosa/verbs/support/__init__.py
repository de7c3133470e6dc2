"""The body's support: what the pelvis, knees, trunk and free arm do when a hand moves."""
