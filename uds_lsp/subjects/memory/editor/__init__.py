"""The memory's editor features."""
