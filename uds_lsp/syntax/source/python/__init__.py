"""Reading Python. The readers in `values`, `declarations` and `calls` each build on the one before."""
