"""The tables that the pivot benchmarks and the fitting of their ranking use."""

from functools import partial
from pathlib import Path

from paraext import pivot
from paraext.engine.workers import processes
from paraext.model.sentences import Sentence
from paraext.pivot.syntax.constituency import UNESCAPED
from paraext.pivot.syntax.parsers import tree_parser
from paraext.text.tokens import tokenise

FOLDER = Path("build/pivot")
CORPORA = "hansards", "europarl", "ntrex", "nt"
ESCAPED = {bracket: name for name, bracket in UNESCAPED.items()}


def lines_of(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def brackets(words, node):
    """Write a tree in Penn brackets."""
    if not node.children:
        return f"({node.label} {ESCAPED.get(words[node.start], words[node.start])})"
    return f"({node.label} {' '.join(map(partial(brackets, words), node.children))})"


def parse(lines):
    """Parse the lines that are not blank, and write a tree on a line for each."""
    sentences = [Sentence(line, tokenise(line)) for line in lines if line.strip()]
    trees = tree_parser("builtin", None)(sentences)
    return "".join(
        brackets(sentence.words, top) + "\n" for sentence, top in zip(sentences, trees, strict=True)
    )


def tree_file(english, workers):
    """Write the default trees to a file, so that two label modes cost one parse."""
    if not (path := FOLDER / f"{english.stem}.trees").exists():
        lines = lines_of(english)
        batches = (lines[start : start + 2000] for start in range(0, len(lines), 2000))
        path.write_text("".join(workers.map(parse, batches)), encoding="utf-8")
    return path


def table(data, labels):
    """Build a table from every foreign side of the four corpora, unless FOLDER has it."""
    if not (path := FOLDER / f"{labels}.db").exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with processes(None, 100) as workers:
            bitexts = [
                pivot.Bitext(english, foreign, trees=tree_file(english, workers))
                for english in (data / f"pivot/{name}.en" for name in CORPORA)
                for foreign in english.parent.glob(f"{english.stem}.*")
                if not foreign.suffix.startswith(".en")
            ]
            slots = labels == "complex"
            pivot.build(path, bitexts, labels=labels, slots=slots, executor=workers.executor)
    return path
