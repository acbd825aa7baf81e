"""Sentence splitting: its ends on a treebank beside the release's, and its speed."""

import json
import subprocess
import sys
from itertools import accumulate

import paraext
from bench.data import read_records

BY_THE_RELEASE = """
import json, sys, paraext
texts = json.load(sys.stdin)
results = paraext.Pipeline(similarity="lexical").align_groups(enumerate([text] for text in texts))
json.dump([result.documents[0].sentences for result in results], sys.stdout)
"""


def read_paragraphs(conllu):
    """Read a treebank's paragraphs, each as its sentences' texts."""
    paragraphs = []
    for line in conllu.read_text(encoding="utf-8").splitlines():
        if line.startswith(("# newpar", "# newdoc")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = ").strip())
    return [sentences for sentences in paragraphs if sentences]


def inner_ends(sentences):
    """Locate the ends between sentences in letters and digits, so punctuation may go either way."""
    return set(accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences[:-1]))


def boundary_f1(gold, predicted):
    """Score the sentence ends inside paragraphs."""
    pairs = [(inner_ends(a), inner_ends(b)) for a, b in zip(gold, predicted, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def test_web_text(data, release, tmp_path, figure, note):
    gold = read_paragraphs(data / "trees/ewt.conllu")
    texts = [" ".join(sentences) for sentences in gold]
    command = [release, "-c", BY_THE_RELEASE]
    printed = subprocess.check_output(command, input=json.dumps(texts).encode(), cwd=tmp_path)
    ours, theirs = (
        boundary_f1(gold, predicted)
        for predicted in (map(paraext.split, texts), json.loads(printed))
    )
    note(f"ewt, boundary F1: {ours:.3f}, and {theirs:.3f} for the release")
    figure("ewt, boundary F1 above the release's", ours - theirs, least=0)


def test_speech_without_punctuation(data, figure, note):
    """Beside a cut after every twelfth word."""

    def unpunctuated(text):
        return " ".join("".join(c for c in text.lower() if c not in ".,;:!?").split())

    recalls = read_records(data / "sentences/film_recall.jsonl")
    gold = [list(map(unpunctuated, record["sentences"])) for record in recalls]
    documents = [" ".join(sentences).split() for sentences in gold]
    even = [[" ".join(words[k : k + 12]) for k in range(0, len(words), 12)] for words in documents]
    f1 = boundary_f1(gold, [paraext.split(" ".join(words)) for words in documents])
    note(f"film_recall without punctuation, boundary F1: {f1:.2f}")
    figure("speech, boundary F1, times that of even cuts", f1 / boundary_f1(gold, even), least=2)


SECONDS = """
import json, sys, timeit, paraext
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
print(min(timeit.repeat(lambda: list(map(paraext.split, texts)), number=1, repeat=7)))
"""


def test_speed(data, release, tmp_path, figure):
    corpus = data / "sentences/squality.jsonl"
    ours, theirs = (
        float(subprocess.check_output([python, "-c", SECONDS, corpus], cwd=tmp_path))
        for python in (sys.executable, release)
    )
    figure("splitting, with detection, times the release", theirs / ours, least=0.8)
