"""Dependency parsers, each yielding the one parse type of paraext.trees."""
