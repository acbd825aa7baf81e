"""Two line-parallel files, as `pivot build --bitext` and translation toolkits read them."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from paraext.base.errors import InputError
from paraext.exports.languages import Languages
from paraext.exports.publishing import publish
from paraext.files.reading import Record
from paraext.files.writing import draft_beside


def write_bitext(prefix: Path, records: Iterable[Record], languages: Languages) -> list[Path]:
    """Write the pairs' two sides to two files, and return their paths.

    They end in the codes of their languages, or where there is only one, in .a and .b.
    """
    codes = list(dict.fromkeys(languages.all))
    if len(codes) > 2:
        raise InputError(f"the run has {', '.join(codes)}; choose two with --languages")
    paths = [Path(f"{prefix}.{end}") for end in (codes if len(codes) == 2 else "ab")]
    with ExitStack() as stack:
        drafts = [stack.enter_context(draft_beside(path)) for path in paths]
        with drafts[0].open("wb") as first, drafts[1].open("wb") as second:
            for _, variants in languages.variants(records):
                if len({code for code, _ in variants}) == len(codes):
                    for file, (_, side) in zip((first, second), variants, strict=True):
                        file.write(f"{' '.join(side['text'].split())}\n".encode())
        if not drafts[0].stat().st_size:
            raise InputError(f"no pair to export joins {' and '.join(codes)}")
        publish(dict(zip(paths, drafts, strict=True)))
    return paths
