"""A small model-written treebank in Universal Dependencies."""

from paraext.parsing.ud import Word

UPOS = {"V": "VERB", "NNP": "PROPN", "N": "NOUN", "PRP": "PRON", "EX": "PRON", "J": "ADJ"}
UPOS |= {"IN": "ADP", "DT": "DET", "RB": "ADV", "CC": "CCONJ", "TO": "PART", "POS": "PART"}
UPOS |= {".": "PUNCT", ",": "PUNCT"}
LEMMAS = {
    "is": "be",
    "was": "be",
    "slept": "sleep",
    "indoors": "The/DT/2/det hare/NN/3/nsubj slept/VBD/0/root in/IN/6/case a/DT/6/det "
    "house/NN/3/obl ././3/punct",
    "means": "He/PRP/2/nsubj escaped/VBD/0/root by/IN/5/case a/DT/5/det trick/NN/2/obl ././2/punct",
    "won": "win",
    "gave": "give",
    "became": "become",
}

# Each word is form/tag/head/relation, with heads from 1 as in CoNLL-U.
TREES = {
    "slept": "The/DT/2/det hare/NN/3/nsubj slept/VBD/0/root under/IN/6/case a/DT/6/det "
    "tree/NN/3/obl ././3/punct",
    "rested": "The/DT/2/det hare/NN/3/nsubj rested/VBD/0/root under/IN/6/case an/DT/6/det "
    "oak/NN/3/obl ././3/punct",
    "indoors": "The/DT/2/det hare/NN/3/nsubj slept/VBD/0/root in/IN/6/case a/DT/6/det "
    "house/NN/3/obl ././3/punct",
    "means": "He/PRP/2/nsubj escaped/VBD/0/root by/IN/5/case a/DT/5/det trick/NN/2/obl ././2/punct",
    "won": "The/DT/2/det tortoise/NN/3/nsubj won/VBD/0/root the/DT/5/det race/NN/3/obj ././3/punct",
    "name": "Gregory/NNP/3/nsubj House/NNP/1/flat gave/VBD/0/root Wilson/NNP/3/iobj "
    "his/PRP$/6/nmod:poss cane/NN/3/obj ././3/punct",
    "copula": "She/PRP/2/nsubj said/VBD/0/root that/IN/9/mark he/PRP/9/nsubj was/VBD/9/cop "
    "not/RB/9/advmod a/DT/9/det good/JJ/9/amod doctor/NN/2/ccomp ././2/punct",
    "place": "The/DT/2/det cat/NN/6/nsubj is/VBZ/6/cop in/IN/6/case the/DT/6/det "
    "garden/NN/0/root ././6/punct",
    "list": "She/PRP/2/nsubj bought/VBD/0/root apples/NNS/2/obj ,/,/5/punct pears/NNS/3/conj "
    "and/CC/7/cc plums/NNS/3/conj ././2/punct",
    "phrases": "They/PRP/2/nsubj looked/VBD/0/root in/IN/5/case the/DT/5/det house/NN/2/obl "
    "and/CC/9/cc in/IN/9/case the/DT/9/det garden/NN/5/conj ././2/punct",
    "clauses": "He/PRP/3/nsubj was/VBD/3/cop tired/JJ/0/root and/CC/5/cc went/VBD/3/conj "
    "to/IN/7/case bed/NN/5/obl ././3/punct",
    "gerund": "He/PRP/2/nsubj escaped/VBD/0/root by/IN/4/mark climbing/VBG/2/advcl the/DT/6/det "
    "wall/NN/4/obj ././2/punct",
    "infinitive": "She/PRP/2/nsubj wants/VBZ/0/root to/TO/4/mark read/VB/2/xcomp "
    "Ann/NNP/7/nmod:poss 's/POS/5/case book/NN/4/obj ././2/punct",
    "small clause": "They/PRP/2/nsubj let/VBD/0/root him/PRP/2/obj keep/VB/2/xcomp the/DT/6/det "
    "money/NN/4/obj ././2/punct",
    "existential": "There/EX/2/expl is/VBZ/0/root a/DT/4/det wolf/NN/2/nsubj ././2/punct",
    "two prepositions": "He/PRP/2/nsubj ran/VBD/0/root out/IN/6/case of/IN/6/case the/DT/6/det "
    "room/NN/2/obl ././2/punct",
    "relative": "I/PRP/2/nsubj met/VBD/0/root a/DT/4/det man/NN/2/obj who/WP/6/nsubj "
    "sells/VBZ/4/acl:relcl boats/NNS/6/obj ././2/punct",
}


def ud_words(description):
    words = []
    for item in description.split():
        form, tag, head, relation = item.split("/")
        upos = next((pos for start, pos in UPOS.items() if tag.startswith(start)), "PRON")
        upos = "AUX" if relation == "cop" else upos
        words.append(Word(form, LEMMAS.get(form, form), upos, tag, "_", int(head) - 1, relation))
    return words


def text(name):
    return " ".join(word.form for word in ud_words(TREES[name])).replace(" .", ".")


def conllu(*names):
    lines = []
    for name in names:
        lines.append(f"# text = {text(name)}\n")
        for index, word in enumerate(ud_words(TREES[name]), 1):
            columns = index, *word._replace(head=word.head + 1), "_", "_"
            lines.append("\t".join(map(str, columns)) + "\n")
        lines.append("\n")
    return "".join(lines)
