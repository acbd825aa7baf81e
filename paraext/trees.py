"""The public address of the parse type."""

from paraext.model.trees import RELATIONS, Parse

__all__ = ["RELATIONS", "Parse"]
