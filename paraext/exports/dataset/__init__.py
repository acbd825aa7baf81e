"""A run's pairs as a data set to train on: cleaned, without near-duplicates, and split."""

from paraext.exports.dataset.folder import write_dataset

__all__ = ["write_dataset"]
