"""Two documents cut into matching runs of sentences."""
