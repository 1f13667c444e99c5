"""Ties between documents and code, from the evidence that a repository already holds."""
