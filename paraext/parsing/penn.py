"""Penn Treebank tags for words that come with Universal Dependencies' annotation."""

from paraext.text.lexicon import POSSESSIVE_DETERMINERS
from paraext.text.tokens import BEFORE_NOT, fold
from paraext.trees import NOUNS, VERBAL

TAGS = frozenset(
    """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB
    VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' -LRB- -RRB- $ # ADD AFX GW HYPH NFP XX
    """.split()  # noqa: SIM905
)
BY_POS = {"ADJ": "JJ", "ADP": "IN", "ADV": "RB", "CCONJ": "CC", "DET": "DT", "INTJ": "UH"}
BY_POS |= {"NOUN": "NN", "NUM": "CD", "PRON": "PRP", "PROPN": "NNP", "SCONJ": "IN", "SYM": "SYM"}
PUNCTUATION = {".": ".", "!": ".", "?": ".", ",": ",", "(": "-LRB-", ")": "-RRB-", "-": "HYPH"}
PUNCTUATION |= {'"': "''", "'": "''"}
PARTICLES = {"to": "TO", "'s": "POS", "'": "POS", "s": "POS"}
QUESTION_WORDS = {"PRON": "WP", "DET": "WDT", "ADV": "WRB"}
MODALS = ("can", "could", "may", "might", "must", "shall", "should", "will", "would", "'d")


def penn_tag(form: str, upos: str, xpos: str, feats: str) -> str:
    """Return `xpos` if it is a Penn tag, and else the Penn tag nearest to the UD annotation.

    >>> penn_tag("dogs", "NOUN", "_", "Number=Plur")
    'NNS'
    """
    if xpos in TAGS:
        return xpos
    form = fold(form)
    features = set(feats.split("|"))
    if upos in VERBAL:
        is_modal = upos == "AUX" and BEFORE_NOT.get(form, form) in MODALS
        return "MD" if is_modal else _verb_tag(features)
    if upos == "PUNCT":
        return PUNCTUATION.get(form, ":")
    if upos == "PART":
        return PARTICLES.get(form, "RB")
    if upos in QUESTION_WORDS and features & {"PronType=Int", "PronType=Rel"}:
        if form in ("which", "that"):
            return "WDT"
        return "WP$" if "Poss=Yes" in features else QUESTION_WORDS[upos]
    if upos in ("PRON", "DET") and (form in POSSESSIVE_DETERMINERS or "Poss=Yes" in features):
        return "PRP$"
    if upos == "PRON" and form == "there":
        return "EX"
    if upos == "PRON" and features & {"PronType=Ind", "PronType=Neg", "PronType=Tot"}:
        return "NN"
    if upos == "PRON" and "PronType=Dem" in features:
        return "DT"
    if upos in NOUNS and features & {"Number=Plur", "Number=Ptan"}:
        return BY_POS[upos] + "S"
    if upos in ("ADJ", "ADV") and features & {"Degree=Cmp", "Degree=Sup"}:
        return BY_POS[upos] + ("R" if "Degree=Cmp" in features else "S")
    return BY_POS.get(upos, "XX")


def _verb_tag(features: set[str]) -> str:
    if "VerbForm=Ger" in features or {"VerbForm=Part", "Tense=Pres"} <= features:
        return "VBG"
    if "VerbForm=Part" in features:
        return "VBN"
    if "Tense=Past" in features:
        return "VBD"
    if "Tense=Pres" in features:
        return "VBZ" if {"Number=Sing", "Person=3"} <= features else "VBP"
    return "VB"
