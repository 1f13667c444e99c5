"""Finding texts by their words and, with a model, by their meaning. It names no subject."""
