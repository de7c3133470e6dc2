"""Panels and mouse tools. They read the stage and issue commands, nothing else."""
