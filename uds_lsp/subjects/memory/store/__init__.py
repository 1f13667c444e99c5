"""A store as a whole: its entries by id, word and trigger, and its `_index.yaml`."""
