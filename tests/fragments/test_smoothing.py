from paraext.fragments.smoothing import ngram
from paraext.model.sentences import Sentence
from tests.helpers import cut

A = Sentence("Yesterday morning angry farmers chased big wolves away")
LINKS = "3-0 4-1 5-2 6-3 7-4"


def test_a_run_is_paired_with_what_it_links_to():
    b = Sentence("Peasants drove large wolves off, reports say")
    assert cut(ngram, A, b, LINKS) == {
        ("farmers chased big wolves away", "Peasants drove large wolves off")
    }


def test_identical_runs_are_dropped():
    assert not cut(ngram, A, Sentence("Farmers chased big wolves away, reports say"), LINKS)


def test_stop_words_alone_make_no_fragment():
    assert not cut(ngram, Sentence("it was in the box"), Sentence("so he is at a fair"), "1-2 3-4")
