"""The code graph: every definition, import and call. It knows nothing of specs."""
