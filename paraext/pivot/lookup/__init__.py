"""Finding and ranking the paraphrases of a phrase alone. `Table.lookup` runs the steps.

Callison-Burch's method (`--ranking probability`):
    entries         a phrase's paraphrases by probability, and the test for substrings

Additions (`--ranking hybrid`, which also uses `Entries.best_supported` and `with_indirect`):
    candidates      more paraphrases, by way of other forms and of single words
    meaning_check   the judge's view of two phrases or sentences
    hybrid_ranking  one score from the counts and the meaning check
"""
