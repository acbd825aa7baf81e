"""Two documents cut into matching passages of sentences."""
