"""Planning changes to a store. The engine applies them."""
