"""Trees, the labels of their spans, and the forms of words.

Callison-Burch's method:
    constituency    trees, and reading them from Penn brackets
    labels          the simple and complex labels that a phrase and its paraphrase must share

Additions:
    parsers         trees from Stanza, or from a dependency parser
    projection      constituents from dependencies
    patterns        constituents with slots
    inflection      other forms of a phrase, and "a" or "an"
"""
