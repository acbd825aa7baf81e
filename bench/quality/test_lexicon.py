"""What a corpus teaches: its lexicon, and better word links."""

import re

import pytest

import paraext
from bench import corpora, processes
from bench.data import read_records, word_scores
from bench.fitting.fit_words import HELD_OUT, SETS
from bench.quality.lexicon_quality import OFTEN, aligned, linked_shares, plain_counts
from paraext import cli
from paraext.model.pharaoh import read_pharaoh
from paraext.rewordings.lexicon import lexicon_of

LONG_WORD = re.compile(r"[a-z]{7,}")


def test_the_size_of_a_lexicon(data, figure, note):
    results = aligned(data, "bible")
    often = sum(entry.count >= OFTEN for entry in lexicon_of(results))
    figure("bible, entries seen three times or more", often, least=800)
    note(f"by plain counts: {sum(count >= OFTEN for count in plain_counts(results).values())}")


@pytest.mark.parametrize("other", ["en2", "en3"])
def test_the_commonest_rewordings_are_linked(data, other, figure, note):
    shares = linked_shares(data, other)
    figure(f"nt.en and {other}, the least linked of ten", min(shares.values()), least=0.8)
    note(f"{other}, with no learning: {min(linked_shares(data, other, learn='none').values()):.2f}")


@pytest.mark.parametrize("name", SETS)
def test_learning_keeps_word_f1(data, name, figure, note, capsys):
    path = data / f"words/{name}.jsonl"

    def f1(learn):
        assert cli.main(["words", str(path), "--learn", learn]) == 0
        links = list(map(read_pharaoh, capsys.readouterr().out.splitlines()))
        return word_scores(read_records(path)[HELD_OUT], links[HELD_OUT])[0]

    learnt, plain = f1("corpus"), f1("none")
    note(f"{name}: word F1 {learnt:.4f}, and {plain:.4f} with no learning")
    figure(f"{name}, word F1 gained by learning", learnt - plain, least=-0.001)


def test_a_lexicon_of_a_million_links(data, tmp_path, figure, note):
    """Forty copies of five translations. Each has its own longer words, and so its own entries."""
    records = read_records(data / "sentences/bible.jsonl")

    def respelt(text, copy):
        return LONG_WORD.sub(
            lambda word: word[0] + chr(97 + copy // 26) + chr(97 + copy % 26), text
        )

    copies = (
        record
        | {"group": f"{copy} {record['group']}"}
        | {"sentences": [respelt(text, copy) for text in record["sentences"]]}
        for copy in range(40)
        for record in records
    )
    corpus, run = corpora.write(tmp_path / "corpus.jsonl", copies), tmp_path / "run"
    processes.paraext("align", corpus, "-o", run)
    links = paraext.load_run(run).manifest["counts"]["links"]
    assert links > 1_000_000
    export = processes.paraext("export", run, "--lexicon", "-o", tmp_path / "lexicon.jsonl")
    note(f"a lexicon of {links:,} links: {export}")
    figure("a lexicon of a million links, MB", export.megabytes, most=300)
