"""The translator's desk: the sections to do, and the edits that put each in its place."""
