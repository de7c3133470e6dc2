"""Turns a recording into a video, a picture or a motion file. It needs no display.

`request.Request` says what is wanted, and is quick to import and to check. `outputs.export` does
the work, and `job.Job` does it in another process.
"""
