"""The operations for assistants, each in a module that is named like its command."""
