"""Fragment extraction: from a linked pair of sentences and its word links to pairs of spans."""
