"""Impact analysis from code: what was changed, the climb to the nearest ties, and the answer."""
