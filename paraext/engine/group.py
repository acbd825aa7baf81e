"""The pipeline for one group, step by step. Sections are those of Regneri & Wang (2012).

It has two halves, because a word model may be trained on the whole corpus between them.
"""

from paraext.engine.judging import judge_links, judge_segments
from paraext.engine.notices import language_notices, warnings_for
from paraext.engine.plan import Plan
from paraext.engine.presenting import LinkedGroup, present
from paraext.engine.sentence_steps import align_sentences, encode, find_coverage, usable_documents
from paraext.engine.syntax_steps import LinkedText, parse, resolve_pronouns
from paraext.engine.word_steps import align_words, extract_fragments, word_link_indices
from paraext.matching.order import in_working_order
from paraext.model.documents import Document, Group, is_foreign_group
from paraext.model.results import Fragment, Result
from paraext.rewordings.counting import count_places, worded_links
from paraext.rewordings.learning import learn_rewordings


def process_sentences(plan: Plan, group: Group) -> LinkedGroup:
    """Link a group's sentences, and make the linked ones ready for their words to be aligned."""
    documents, skipped = usable_documents(group)
    if len(documents) < 2:
        return LinkedGroup(group.name, documents, skipped)
    ordered = in_working_order(documents)
    warnings = language_notices(plan, ordered)
    plan = _suited(plan, ordered)
    assert plan.sentences

    encoded = encode(plan.sentences, ordered, group.verdicts, word_vectors=plan.has_one_encoder)
    alignment, segments = align_sentences(plan.sentences, encoded)  # Section 4.
    warnings += warnings_for(plan, encoded, alignment, segments)
    covers = find_coverage(plan.sentences, encoded)  # Not in the paper.
    linked = LinkedGroup(
        group.name, ordered, skipped, warnings, alignment, segments, group.verdicts, covers
    )
    if not plan.words:
        return linked

    text = LinkedText.of(encoded.batch, alignment)
    if plan.fragments:
        text = parse(plan.fragments, text)  # Section 5.1.
        text = resolve_pronouns(plan.fragments.syntax, text)  # Section 5.1.
    rewordings = group.rewordings  # Section 7.
    if plan.learns_from("group"):
        links = worded_links(ordered, alignment.pairs.tolist())
        rewordings = learn_rewordings([count_places(links)])
    return linked._replace(pairs=text.pairs, rewordings=rewordings)


def process_words(plan: Plan, linked: LinkedGroup) -> Result:
    """Align the words of a group's links, judge the links, and extract their fragments."""
    if not plan.meaning:
        return present(linked)
    judges = plan.meaning.loaded
    fragments: list[Fragment] | None = [] if plan.fragments else None
    plan = _suited(plan, linked.documents).with_rewordings(linked.rewordings)

    words = align_words(plan, linked.pairs, linked.link_origins, linked.foreign_documents)  # 5.1.
    judgements = judge_links(judges, words, linked.alignment.scores)  # Not in the paper.
    of_segments = judge_segments(plan, linked, judgements)
    if plan.fragments:
        fragments = extract_fragments(plan.fragments, judges, words, linked.name)  # 5.2 and 5.3.
    return present(linked, judgements, word_link_indices(words), fragments, of_segments)


def _suited(plan: Plan, documents: list[Document]) -> Plan:
    return plan.for_other_languages() if is_foreign_group(documents) else plan
