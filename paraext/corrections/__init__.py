"""A reviewer's verdicts: reading them, finding their sentences, and applying them."""
