"""The run folder: its records, and writing and reading it."""
