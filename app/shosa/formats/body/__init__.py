"""Fits a skinned model of any rig, pose and size to the one skeleton, whatever its file format."""
