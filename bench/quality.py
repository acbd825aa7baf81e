"""Print the paper's tables, and more, for a folder of labelled data.

python -m bench.quality DATA [PART ...]
"""

import argparse
from pathlib import Path

from bench import quality_links as links
from bench import quality_meaning as meaning
from bench import quality_network as network
from bench import quality_pivot as pivot
from bench import quality_words as words

PARTS = {
    part.__name__: part
    for part in (
        links.table1,
        links.peers,
        links.mixed,
        network.parses,
        words.words,
        words.table2,
        words.table3,
        words.pronouns,
        meaning.relations,
        meaning.claims,
        meaning.fables,
        meaning.aligned,
        pivot.labels,
        pivot.ratings,
        pivot.forms,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, metavar="DATA", help="see docs/benchmarks.md")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.data)


if __name__ == "__main__":
    main()
