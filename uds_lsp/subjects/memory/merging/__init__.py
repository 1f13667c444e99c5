"""Unite the versions of a store that two git branches have."""
