"""Paraphrases from bilingual text (Callison-Burch 2008): build a table, look up and rewrite.

`building` writes a table's file (`store`). `table` answers from it, through `lookup` for a phrase
alone and `rewrite` for one in a sentence. All three take their labels from `syntax`. Each of
those four packages lists which of its modules are the paper's method and which are additions.
"""

from paraext.pivot.building.bitexts import Bitext
from paraext.pivot.building.builder import build
from paraext.pivot.records import Paraphrase, Rewrite, Rule
from paraext.pivot.table import Table

__all__ = ["Bitext", "Paraphrase", "Rewrite", "Rule", "Table", "build"]
