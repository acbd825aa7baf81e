"""Writing a run folder. run.json comes last, so a folder without it is never a finished run."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from paraext import __version__
from paraext.errors import InputError
from paraext.files import Record
from paraext.runs.records import FILES, FORMAT_VERSION, MANIFEST, WORD_MODEL, Output


def check_free(folder: Path, *, overwrite: bool) -> None:
    if not overwrite and any((folder / name).exists() for name in (MANIFEST, *FILES.values())):
        raise InputError(f"{folder} already holds a run; pass --overwrite to replace it")


def write_run(folder: Path, header: Record, outputs: Iterable[Output]) -> Record:
    folder.mkdir(parents=True, exist_ok=True)
    for name in MANIFEST, WORD_MODEL, *FILES.values():
        (folder / name).unlink(missing_ok=True)
    kinds = [kind for kind in FILES if kind != "fragments" or header["command"] == "extract"]
    counts: Counter[str] = Counter()
    skipped = []
    with ExitStack() as stack:
        files = {kind: stack.enter_context((folder / FILES[kind]).open("wb")) for kind in kinds}
        for output in outputs:
            for kind, file in files.items():
                file.write(output.lines[kind])
            counts.update(output.counts)
            skipped += output.skipped
    manifest = {"format_version": FORMAT_VERSION, "paraext": __version__, **header}
    manifest |= {"counts": dict(counts), "skipped": skipped}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
    return manifest
