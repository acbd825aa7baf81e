"""The data card: the README.md that tells people, and `datasets`, what a folder holds."""

import json
from collections import Counter

from paraext import __version__
from paraext.exports.dataset.examples import CONFLICT, NEIGHBOUR, POSITIVE
from paraext.exports.dataset.splits import DUPLICATE, DUPLICATE_OVERLAP, LEAK, LEAK_OVERLAP, SPLITS
from paraext.files.reading import Record

KINDS = POSITIVE, CONFLICT, NEIGHBOUR
CARD = """\
---
task_categories:
- sentence-similarity
annotations_creators:
- machine-generated
configs:
- config_name: default
  data_files:
{files}
---

# Paraphrase pairs

The {kind} of a run of paraext, exported by paraext {version}. **The labels are automatic.**
Some are wrong, so measure a trained model on other data too. The
texts keep the licence of the documents that they are from.

| split | pairs | positive | conflict | neighbour |
|---|--:|--:|--:|--:|
{counts}

- The run has {in_run:,} {kind}. Of those, {passed:,} passed the filters and the checks below.
- Pairs left out as duplicates: {duplicates:,}. Two texts are duplicates if they share
  {duplicate_overlap:.0%} of their words. A pair goes if both its texts duplicate those of
  another pair, and a positive if they duplicate each other.
- Pairs left out to keep the splits apart: {leaks:,}. No sentence is in two splits, nor
  is a near-copy, which MinHash finds from {leak_overlap:.0%} of common words on.
  Groups stay whole where their sizes allow it.

| column | holds |
|---|---|
| `sentence1`, `sentence2` | the texts, without line breaks, footnotes or stranded quotes |
| `score` | paraext's score for a positive, and 0 for a negative |
| `relation` | `equivalent`, `narrower` (the first says more), `broader`, `other` or `unjudged` |
| `kind` | `positive`, or a negative: a `conflict`, or a `neighbour` that is not linked |
| `group`, `doc1`, `doc2` | where the texts are from |

A positive tells the same event, and is a paraphrase where it is `equivalent`. A pair that was
judged `other` is a positive only if a filter asked for it, and an `equivalent` link is left out if
one side has a run of unlinked words. A conflict is a negative where it is in a number, or where
little else differs. Even then it may be a mere rewording, above all between translations of one
text, so read some before you train on them.

```python
from datasets import load_dataset

splits = load_dataset("path/to/this/folder")
pairs = splits.select_columns(["sentence1", "sentence2", "score"])  # For CoSENTLoss.
```

## Settings

```json
{settings}
```
"""


def data_card(kind: str, in_run: int, counts: Counter[tuple[int, str]], settings: Record) -> str:
    """Write the card. `counts` has the number of examples by their split and their kind."""

    def total(split: int) -> int:
        return sum(counts[split, of_kind] for of_kind in KINDS)

    rows = (
        [name, f"{total(split):,}", *(f"{counts[split, of_kind]:,}" for of_kind in KINDS)]
        for split, name in enumerate(SPLITS)
    )
    return CARD.format(
        files="\n".join(f"  - split: {name}\n    path: {name}.jsonl" for name in SPLITS),
        kind=kind,
        in_run=in_run,
        passed=sum(count for (_, of_kind), count in counts.items() if of_kind != NEIGHBOUR),
        version=__version__,
        counts="\n".join(f"| {' | '.join(row)} |" for row in rows),
        duplicates=total(DUPLICATE),
        duplicate_overlap=DUPLICATE_OVERLAP,
        leaks=total(LEAK),
        leak_overlap=LEAK_OVERLAP,
        settings=json.dumps(settings, indent=2, ensure_ascii=False),
    )
