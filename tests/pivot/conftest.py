"""A tiny model-written corpus, with its links."""

import pytest

from paraext import pivot

LINES = [
    ("we saw the corpses", "vimos los cadaveres", "0-0 1-0 2-1 3-2"),
    ("we saw the corpses", "vimos los cadaveres", "0-0 1-0 2-1 3-2"),
    ("we saw the dead bodies", "vimos los cadaveres", "0-0 1-0 2-1 3-2 4-2"),
    ("we saw the dead bodies", "vimos los muertos", "0-0 1-0 2-1 3-2 4-2"),
    ("we saw the victims", "vimos los muertos", "0-0 1-0 2-1 3-2"),
    (
        "they have a big house in Canada",
        "tienen una casa grande en Canada",
        "0-0 1-0 2-1 3-3 4-2 5-4 6-5",
    ),
    ("they have an enormous house", "tienen una casa grande", "0-0 1-0 2-1 3-3 4-2"),
    (
        "they have a big house in the country",
        "tienen una casa grande en Canada",
        "0-0 1-0 2-1 3-3 4-2 5-4 6-5 7-5",
    ),
    ("they admire the size", "admiran lo grande", "0-0 1-0 2-1 3-2"),
]


@pytest.fixture
def bitext(tmp_path):
    def write(lines=LINES, name="corpus"):
        paths = [tmp_path / f"{name}.{kind}" for kind in ("en", "es", "links", "trees")]
        for path, column in zip(paths, zip(*lines, strict=True), strict=False):
            path.write_text("".join(line + "\n" for line in column), encoding="utf-8")
        return pivot.Bitext(*paths[: len(lines[0])])

    return write


@pytest.fixture
def built(tmp_path, bitext):
    def build(*bitexts, name="table.db", **options):
        pivot.build(tmp_path / name, bitexts or [bitext()], overwrite=True, **options)
        return tmp_path / name

    return build
