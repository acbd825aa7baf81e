"""The lexicon and the data set, on texts that nothing of theirs was fitted on.

    python -m bench.quality.lexicon_quality lexicon DATA > sheet.txt
    python -m bench.quality.lexicon_quality dataset DATA > sheet.txt

Each draws a blind sample, and writes its file in labels/ for `bench.quality.labelling` to fill and
to score.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from bench import processes
from bench.data import read_records
from bench.linked import LABELS, read_rows, write_rows
from bench.rewording_data import GOSPELS, examples_of, key_of, print_item, testament
from paraext import Pipeline
from paraext.model.pharaoh import read_pharaoh
from paraext.rewordings.counting import occurrence_at
from paraext.rewordings.lexicon import lexicon_of, links_of
from paraext.rewordings.stretches import differing_stretches

OFTEN = 3


def aligned(data, name):
    return list(Pipeline().align_groups(data / f"sentences/{name}.jsonl"))


def short_stretches(link):
    """Yield the occurrences of the stretches of up to three words between equal neighbours."""
    stretches = (x for x in differing_stretches(link.a, link.b) if x.is_short)
    return filter(None, (occurrence_at(link, stretch) for stretch in stretches))


def plain_counts(results):
    """Count the short stretches in every link, with no score and no filter. It is the baseline."""
    links = (link for result in results for link in links_of(result))
    return Counter(found.phrases for link in links for found in short_stretches(link))


def draw_lexicon(data):
    rng, items = random.Random(0), []
    for name, fewest, size in ("bible", OFTEN, 200), ("bible_fr", 2, 100), ("bible_de", 2, 100):
        results = aligned(data, name)
        entries = [entry for entry in lexicon_of(results) if entry.count >= fewest]
        for entry in rng.sample(entries, min(size, len(entries))):
            examples = [[(x.text, x.start, x.end) for x in (y.a, y.b)] for y in entry.examples]
            items.append((name, (entry.phrase, entry.paraphrase), examples))
        if name == "bible":
            often = [pair for pair, count in plain_counts(results).items() if count >= OFTEN]
            drawn = rng.sample(often, size)
            examples = examples_of(results, drawn)
            items += [("bible, plain counts", pair, examples[pair]) for pair in drawn]
    rng.shuffle(items)
    for number, (_, phrases, examples) in enumerate(items):
        print_item(number, *phrases, examples)
    rows = ([system, key_of(*phrases), ""] for system, phrases, _ in items)
    write_rows(LABELS / "rewordings-unseen.csv", ["system", "pair", "label"], rows)


def draw_dataset(data):
    with tempfile.TemporaryDirectory() as name:
        run, folder = Path(name, "run"), Path(name, "pairs")
        processes.paraext("align", data / "sentences/bible.jsonl", "--relations", "-o", run)
        processes.paraext("export", run, "--format", "dataset", "-o", folder)
        pairs = [pair for path in sorted(folder.glob("*.jsonl")) for pair in read_records(path)]
    seen = {row["pair"] for row in read_rows(LABELS / "dataset-fitted.csv")}
    unseen = [x for x in pairs if key_of(x["sentence1"], x["sentence2"]) not in seen]
    drawn = random.Random(1).sample([x for x in unseen if x["relation"] == "equivalent"], 100)
    for number, pair in enumerate(drawn):
        print(f"{number}.\n  {pair['sentence1']}\n  {pair['sentence2']}")
    rows = ([key_of(pair["sentence1"], pair["sentence2"]), ""] for pair in drawn)
    write_rows(LABELS / "dataset-unseen.csv", ["pair", "label"], rows)


def linked_shares(data, other, **options):
    """Give the ten commonest rewordings of single words between two translations of the Gospels.

    Each comes with the share of its places that a word link joins.
    """
    places = defaultdict(list)
    for result in Pipeline(relations=True, **options).align_groups(
        testament(data, GOSPELS, ("en", other))
    ):
        word_links = {(x.a.sentence, x.b.sentence): x.word_links for x in result.links}
        for link in links_of(result):
            linked = read_pharaoh(word_links[link.origins[0][1], link.origins[1][1]])
            for a, b, _, _ in differing_stretches(link.a, link.b):
                if len(a) == len(b) == 1:
                    pair = link.a.phrase(a), link.b.phrase(b)
                    places[pair].append([link.a.indices[a[0]], link.b.indices[b[0]]] in linked)
    commonest = sorted(filter(all, places), key=lambda pair: -len(places[pair]))[:10]
    return {pair: sum(places[pair]) / len(places[pair]) for pair in commonest}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", choices=["lexicon", "dataset"])
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    {"lexicon": draw_lexicon, "dataset": draw_dataset}[arguments.sample](arguments.data)
