"""Verbs and adverbs: weights, time warp, verb files, the splice and idle motion."""
