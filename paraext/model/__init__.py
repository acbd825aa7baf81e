"""The types that the stages pass to each other."""
