"""One package for each thing that we know about. Each declares itself as `SUBJECT`."""
