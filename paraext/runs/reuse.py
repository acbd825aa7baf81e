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
    """Name the groups that an earlier run did whole, from the same documents and corrections."""
    before = earlier.get("digests", {}) if earlier else {}
    failed = {failure["group"] for failure in earlier["failed"]} if earlier else ()
    return [name for name in digests if before.get(name) == digests[name] and name not in failed]


def outputs(folder: Path, manifest: Record, names: Collection[str]) -> Iterator[Output]:
    """Read the stored output of each named group. The names must be in the run's order."""
    verify(folder, manifest)
    wanted = set(names)
    notices: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for kind in "skipped", "warnings":
        for remark in manifest[kind]:
            notices[kind, remark["group"]].append(remark)
    files = {kind: _by_group(folder / FILES[kind], wanted) for kind in kinds_of(manifest)}
    ahead = {kind: next(groups, ("", [])) for kind, groups in files.items()}
    for name in names:
        lines: dict[str, list[bytes]] = {kind: [] for kind in FILES}
        for kind in files:
            if ahead[kind][0] == name:
                lines[kind] = ahead[kind][1]
                ahead[kind] = next(files[kind], ("", []))
        counts = Counter({COUNTED[kind]: len(lines[kind]) for kind in lines})
        counts.update(
            groups=1, documents=len({_OWNER.decode(line).doc for line in lines["sentences"]})
        )
        blocks = {kind: [b"\n".join([*lines[kind], b""])] for kind in lines}
        yield Output(blocks, counts, notices["skipped", name], notices["warnings", name], [])


def _by_group(path: Path, wanted: set[str]) -> Iterator[tuple[str, list[bytes]]]:
    lines = (line for _, _, line in lines_of(path))
    for name, of_group in groupby(lines, lambda line: _OWNER.decode(line).group):
        if name in wanted:
            yield name, list(of_group)
