"""Finding lessons: on request, and unasked under the standard's noise control."""
