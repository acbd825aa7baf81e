"""The built-in network: word vectors, tags, lemmas and a tree from one reading of a sentence."""
