"""Findings as rows of data, as text for a person, and in the formats of CI."""
