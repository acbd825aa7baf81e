"""Putting exports in place, over none but an earlier export that is as it was written."""

import filecmp
from collections.abc import Mapping
from pathlib import Path

from paraext.files.reading import digest
from paraext.files.writing import check_target, locked, put_in_place, replacing
from paraext.runs.derived import has_digests, read_digests, write_digests

DIGESTS = ".paraext-exports.json"


def publish(drafts: Mapping[Path, Path]) -> None:
    """Move each draft to its path. They are all in one folder, which also gets their digests."""
    ledger = next(iter(drafts)).with_name(DIGESTS)
    with locked(ledger.with_suffix(".lock"), wait=True):  # Others may export to the folder too.
        known = read_digests(ledger)

        def is_own(path: Path) -> bool:
            return digest(path) in known

        # A file that has the same bytes already may be a user's, such as the run's own input.
        # It stays as it is, and stays theirs.
        new_drafts = {
            path: draft
            for path, draft in drafts.items()
            if not (path.is_file() and filecmp.cmp(draft, path, shallow=False))
        }
        for path in new_drafts:
            check_target(path, is_own)
        if not new_drafts:
            return
        with replacing(ledger, has_digests) as new:
            for path, draft in new_drafts.items():
                put_in_place(draft, path)
            names = {digest(path).rpartition(" ")[0] for path in new_drafts}
            others = (entry for entry in known if entry.rpartition(" ")[0] not in names)
            write_digests(new, sorted([*others, *map(digest, new_drafts)]))
