"""The HTTP interface that UDS's knowledge-graph skill calls."""
