"""Pronoun resolvers, which each read one whole parsed document."""
