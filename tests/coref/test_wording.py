"""Resolved text reads as English. The texts are model-written."""

import pytest

from paraext.coref.wording import resolved_span_text
from tests.helpers import parsed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Butch came in. Butch lied his way to the top.", "Butch lied his way to the top."),
        ("Butch came in. He lost his hat.", "Butch lost his hat."),
        ("The widow came in. She sat down.", "The widow sat down."),
        ("Mary came in. Mary sat. The rain soaked her coat.", "The rain soaked Mary's coat."),
        ("The sailors came in. They're tired.", "They're tired."),
        ("Tom sang and Jack danced. He left.", "He left."),
    ],
)
def test_rewritten_documents(cli, jsonl, text, expected):
    title, *_, last, _ = cli(
        "resolve", jsonl({"doc": "a", "text": text}), "--text"
    ).out.splitlines()
    assert (title, last) == ("# default / a", expected)


def test_an_object_is_never_given_the_subject_of_its_clause():
    sentence = parsed(
        "Mark/NNP/1/nsubj tries/VBZ/-1/root to/TO/3/aux kill/VB/1/xcomp him/PRP/3/obj"
    )
    assert resolved_span_text(sentence.with_name(4, "Mark", "Mark"), 3, 5) == "kill him"
    assert resolved_span_text(sentence.with_name(4, "Otto", "Otto"), 3, 5) == "kill Otto"


def test_a_doubtful_pronoun_compares_as_its_referent_and_reads_as_itself():
    sentence = parsed("met/VBD/-1/root him/PRP/0/obj").with_name(1, "", "Otto")
    assert (sentence.forms[1], resolved_span_text(sentence, 0, 2)) == ("otto", "met him")
