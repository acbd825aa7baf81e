"""Two model-written versions of a voyage, each with its own habits of wording."""

SENTENCES = [
    "The {ship} came to a small {isle} before the sun was up.",
    "An old fisherman {spoke} to the captain about the coming storm.",
    "Nobody on the {isle} had ever seen a sail of that colour.",
    "At noon the cook {spoke} to the crew about their rations.",
    "They dragged the {ship} up the beach with ropes and rollers.",
    "Goats wandered over the {isle} in search of sweet grass.",
    "The carpenter patched the {ship} with planks from a wreck.",
    "In the evening a priest {spoke} to the sailors about the gods.",
    "After the feast {captain} counted the jars of oil that were left.",
    "Under the stars {captain} mended the torn net by himself.",
    "A strong wind blew from the {north} through the whole night.",
    "Dark clouds gathered in the {north} above the distant cliffs.",
    "The lookout counted {five} whales beyond the harbour wall.",
    "The boy carried {five} baskets of figs down the hill.",
]
OLD = {"ship": "barque", "isle": "isle", "spoke": "spake"}
NEW = {"ship": "ship", "isle": "island", "spoke": "spoke"}
OLD |= {"captain": "Telemon", "north": "north", "five": "five"}
NEW |= {"captain": "he", "north": "south", "five": "nine"}
REWORDINGS = {("barque", "ship"), ("island", "isle"), ("spake", "spoke")}


def version(habits, sentences=SENTENCES):
    return [sentence.format(**habits) for sentence in sentences]


def voyage(sentences=SENTENCES):
    """Make the two documents, by name."""
    return {"new": version(NEW, sentences), "old": version(OLD, sentences)}


def records_of(groups):
    """Turn groups by name into the lines of a corpus."""
    return [
        {"group": group, "doc": doc, "sentences": sentences}
        for group, documents in groups.items()
        for doc, sentences in documents.items()
    ]
