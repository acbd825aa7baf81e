"""Writing a data set's folder."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path, PurePath

import numpy as np

from paraext.base.errors import InputError
from paraext.base.spool import Spool
from paraext.exports.dataset.card import data_card
from paraext.exports.dataset.examples import GroupExamples
from paraext.exports.dataset.splits import SPLITS, assign_splits
from paraext.exports.publishing import publish
from paraext.exports.selection import Selection
from paraext.files.reading import Record
from paraext.files.writing import draft_beside
from paraext.runs.reader import Run
from paraext.runs.records import json_lines


def write_dataset(
    folder: Path, run: Run, kind: str, selection: Selection, *, negatives: bool = False
) -> dict[str, int]:
    """Write a file for each split and a data card, and return each split's number of pairs."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a data set is a folder")
    examples = Spool(
        example
        for group, records in run.by_group()
        for example in GroupExamples(group, records, kind).chosen(selection, negatives=negatives)
    )
    splits = assign_splits(examples)
    sizes = np.bincount(splits[splits >= 0], minlength=len(SPLITS))
    if not sizes.all():
        raise InputError(
            f"{len(examples):,} {kind} pass the filters, and too few of them differ to fill "
            "three splits; use --format jsonl, or more text"
        )
    folder.mkdir(parents=True, exist_ok=True)
    paths = [*(folder / f"{name}.jsonl" for name in SPLITS), folder / "README.md"]
    counts: Counter[tuple[int, str]] = Counter()
    with ExitStack() as drafting:
        drafts = [drafting.enter_context(draft_beside(path)) for path in paths]
        with ExitStack() as writing:
            files = [writing.enter_context(draft.open("wb")) for draft in drafts[:-1]]
            for example, split in zip(examples, splits.tolist(), strict=True):
                counts[split, example.record["kind"]] += 1
                if split >= 0:
                    files[split].write(json_lines([example.record]))
        card = data_card(
            kind, run.manifest["counts"][kind], counts, _settings(run, selection, negatives)
        )
        drafts[-1].write_bytes(card.encode())
        publish(dict(zip(paths, drafts, strict=True)))
    return dict(zip(SPLITS, sizes.tolist(), strict=True))


def _settings(run: Run, selection: Selection, negatives: bool) -> Record:
    """Describe the run and the export. A card is made to be shared, so it has no full path."""

    def shown(value: object) -> object:
        if isinstance(value, list):
            return list(map(shown, value))
        is_path = isinstance(value, str) and PurePath(value).is_absolute()
        return PurePath(str(value)).name if is_path else value

    manifest = run.manifest
    of_run = {"paraext": manifest.get("paraext"), "command": manifest["command"]}
    of_run |= {name: shown(value) for name, value in manifest["settings"].items()}
    lowest = {f"min_{name}": least for name, least in selection.lowest.items()}
    filters = {"relations": selection.relations, "conflicts": selection.conflicts}
    return {"run": of_run, "export": lowest | filters | {"negatives": negatives}}
