"""Sentence matching: from similarities to a table and links."""
