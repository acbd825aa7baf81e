"""The groups of a finished run, to be copied into the next without being decoded."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path

import msgspec

from paraext.files.reading import Record
from paraext.runs.integrity import lines_of, verify
from paraext.runs.manifest import COUNTED, kinds_of
from paraext.runs.records import FILES, Output


class _Owner(msgspec.Struct):
    group: str
    doc: str = ""


_OWNER = msgspec.json.Decoder(_Owner)


def unchanged(earlier: Record | None, digests: dict[str, str]) -> list[str]:
    """The groups that an earlier run did whole, from the same documents and corrections."""
    before = earlier.get("digests", {}) if earlier else {}
    failed = {own["group"] for own in earlier["failed"]} if earlier else ()
    return [name for name, own in digests.items() if before.get(name) == own and name not in failed]


def outputs(folder: Path, manifest: Record, names: Collection[str]) -> Iterator[Output]:
    """For each of the names, which must be in the run's order."""
    verify(folder, manifest)
    wanted, notices = set(names), defaultdict[tuple[str, str], list[Record]](list)
    for kind in "skipped", "warnings":
        for own in manifest[kind]:
            notices[kind, own["group"]].append(own)
    files = {kind: _by_group(folder / FILES[kind], wanted) for kind in kinds_of(manifest)}
    ahead = {kind: next(own, ("", [])) for kind, own in files.items()}
    for name in names:
        lines: dict[str, list[bytes]] = {kind: [] for kind in FILES}
        for kind in files:
            if ahead[kind][0] == name:
                lines[kind], ahead[kind] = ahead[kind][1], next(files[kind], ("", []))
        counts = Counter({COUNTED[kind]: len(own) for kind, own in lines.items()})
        counts.update(groups=1, documents=len({_OWNER.decode(k).doc for k in lines["sentences"]}))
        blocks = {kind: [b"\n".join([*own, b""])] for kind, own in lines.items()}
        yield Output(blocks, counts, notices["skipped", name], notices["warnings", name], [])


def _by_group(path: Path, wanted: set[str]) -> Iterator[tuple[str, list[bytes]]]:
    lines = (line for _, _, line in lines_of(path))
    for name, own in groupby(lines, lambda line: _OWNER.decode(line).group):
        if name in wanted:
            yield name, list(own)
