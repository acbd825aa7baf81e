"""Putting paraphrases into a sentence. Start at `rewriter`, which runs the steps.

Callison-Burch's method (`--ranking probability`):
    substitution     a paraphrase in a phrase's place (mending articles and capitals is an addition)
    language_models  n-gram models
    lm_reranking     paraphrases with the phrase's labels, reranked by a language model

Additions (`--ranking hybrid`; without a phrase, both rankings use `filters` and `diversity`):
    proposals        paraphrases and rules for every span of the sentence
    filters          what must not change: names, addresses, meaning and agreement
    edit_scores      the probability that an edit keeps meaning and grammar
    gpt2             the neural language model of that score
    diversity        from edits to rewrites that differ from each other
"""
