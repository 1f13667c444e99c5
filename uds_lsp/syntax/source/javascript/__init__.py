"""Reading JavaScript and TypeScript. Each module's reader builds on the one before it.

In order: `types`, `values`, `modules`, `declarations`, `calls`.
"""
