"""From one pile of documents to groups."""
