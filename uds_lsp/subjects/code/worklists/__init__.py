"""Answers as rows that an editor only has to draw, in a tree or in a quickfix list."""
