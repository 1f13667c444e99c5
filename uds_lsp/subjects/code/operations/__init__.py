"""The operations, in modules that are named like their commands."""
