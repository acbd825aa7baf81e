"""Sentence splitting: its ends on a treebank beside the release's, and its speed."""

import json
import subprocess
from itertools import accumulate
from timeit import repeat

import paraext
from bench.data import records

BY_THE_RELEASE = """
import json, sys, paraext
texts = json.load(sys.stdin)
results = paraext.Pipeline(similarity="lexical").align_groups(enumerate([own] for own in texts))
json.dump([result.documents[0].sentences for result in results], sys.stdout)
"""


def paragraphs(conllu):
    found = []
    for line in conllu.read_text(encoding="utf-8").splitlines():
        if line.startswith(("# newpar", "# newdoc")):
            found.append([])
        elif line.startswith("# text = "):
            found[-1].append(line.removeprefix("# text = ").strip())
    return [own for own in found if own]


def inner_ends(sentences):
    """Counted in letters and digits, so that a mark may fall to either side."""
    return set(accumulate(sum(map(str.isalnum, own)) for own in sentences[:-1]))


def boundary_f1(gold, found):
    pairs = [(inner_ends(a), inner_ends(b)) for a, b in zip(gold, found, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def test_web_text(data, release, tmp_path, figure, note):
    gold = paragraphs(data / "trees/ewt.conllu")
    texts = [" ".join(own) for own in gold]
    command = [release, "-c", BY_THE_RELEASE]
    printed = subprocess.check_output(command, input=json.dumps(texts).encode(), cwd=tmp_path)
    ours, theirs = (
        boundary_f1(gold, own) for own in (map(paraext.split, texts), json.loads(printed))
    )
    note(f"ewt, boundary F1: {ours:.3f}, and {theirs:.3f} for the release")
    figure("ewt, boundary F1 above the release's", ours - theirs, least=0)


def test_speech_without_punctuation(data, figure, note):
    """Beside a cut after every twelfth word."""
    gold = [
        [" ".join("".join(c for c in text.lower() if c not in ".,;:!?").split()) for text in own]
        for own in (record["sentences"] for record in records(data / "sentences/film_recall.jsonl"))
    ]
    words = [" ".join(own).split() for own in gold]
    even = [[" ".join(own[k : k + 12]) for k in range(0, len(own), 12)] for own in words]
    ours = [paraext.split(" ".join(own)) for own in words]
    note(f"film_recall without punctuation, boundary F1: {(f1 := boundary_f1(gold, ours)):.2f}")
    figure("speech, boundary F1, times that of even cuts", f1 / boundary_f1(gold, even), least=2)


def test_speed(data, figure):
    texts = [own["text"] for own in records(data / "sentences/squality.jsonl")]
    count = sum(len(paraext.split(text)) for text in texts)
    seconds = min(repeat(lambda: list(map(paraext.split, texts)), number=1, repeat=7))
    figure("splitting, with detection, sentences a second", count / seconds, least=50_000)
