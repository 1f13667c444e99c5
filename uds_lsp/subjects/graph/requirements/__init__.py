"""Requirements: the numbered and named parts of a spec. They are read when asked for, and make no edge."""
