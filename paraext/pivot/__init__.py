"""Paraphrases from bilingual text (Callison-Burch 2008): build a table, look up and rewrite."""

from paraext.pivot.building.bitexts import Bitext
from paraext.pivot.building.builder import build
from paraext.pivot.records import Paraphrase, Rewrite, Rule
from paraext.pivot.table import Table

__all__ = ["Bitext", "Paraphrase", "Rewrite", "Rule", "Table", "build"]
