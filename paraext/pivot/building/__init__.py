"""Building a table. Start at `builder`, which runs the steps.

Callison-Burch's method:
    bitexts         parallel corpora, with their word links and trees if they have any
    phrase_pairs    labelled phrase pairs that agree with the word links
    probabilities   p(e2 | e1, s), summed over the pivots and averaged over the corpora
    english_text    the phrases' text, and the counts of the trigram model

Additions:
    run_fragments   a run's fragments as one more corpus, which needs no pivot
    slot_rules      rules with slots, which the paper leaves as future work
    checkpoints     finished work, from which an interrupted build carries on
"""
