"""Print the paper's tables, and more, for a folder of labelled data.

python -m bench.quality DATA [PART ...]
"""

import argparse
from pathlib import Path

from bench.quality import conflict_quality as conflicts
from bench.quality import link_quality as links
from bench.quality import meaning_quality as meaning
from bench.quality import parse_quality as network
from bench.quality import pivot_quality as pivot
from bench.quality import support_quality
from bench.quality import word_quality as words

PARTS = {
    "table1": links.print_table1,
    "peers": links.print_peers,
    "mixed": links.print_mixed,
    "support": support_quality.print_support,
    "parses": network.print_parses,
    "words": words.print_words,
    "table2": words.print_table2,
    "table3": words.print_table3,
    "pronouns": words.print_pronouns,
    "relations": meaning.print_relations,
    "claims": meaning.print_claims,
    "conflicts": conflicts.print_planted,
    "fables": meaning.print_fables,
    "aligned": meaning.print_aligned,
    "labels": pivot.labels,
    "ratings": pivot.ratings,
    "forms": pivot.forms,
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
