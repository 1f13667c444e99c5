"""Facts by file, read on demand and cached, and the types that a subject declares. It names no subject."""
