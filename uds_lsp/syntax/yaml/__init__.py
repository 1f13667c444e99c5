"""YAML: a tree with positions, its errors in a writer's terms, and writing and editing it."""
