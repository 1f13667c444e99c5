"""The list of subjects, and what joins them: checking, fixing, applying a change and running an operation."""
