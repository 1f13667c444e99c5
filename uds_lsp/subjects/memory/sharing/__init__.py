"""What each person keeps apart from a shared store: their pushes, and their personal store."""
