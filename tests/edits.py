"""Seeded edits of a text, and how many of them `diff` names rightly."""

import paraext

KINDS = "edited", "split", "merged", "moved", "deleted", "inserted"


def edited(rng, sentences, spare, share=0.25):
    """The new sentences, and each change as its kind and its old index, or its new text."""
    new, truth, moving, index = [], [], [], 0
    while index < len(sentences):
        text, words = sentences[index], sentences[index].split()
        kind = rng.choice(KINDS) if rng.random() < share and len(words) > 7 else None
        if kind == "edited":
            for _ in range(rng.randint(1, len(words) // 4)):
                place = rng.randrange(len(words))
                words[place : place + rng.randint(0, 1)] = [
                    rng.choice(rng.choice(spare).split()) + "s"
                ]
            new.append(" ".join(words))
        elif kind == "split":
            cut = rng.randint(3, len(words) - 3)
            new += [" ".join(words[:cut]).rstrip(",") + ".", " ".join(words[cut:]).capitalize()]
        elif kind == "merged" and index + 1 < len(sentences):
            new.append(f"{text.rstrip('.')}, and {sentences[index + 1]}")
        elif kind == "moved":
            moving.append((len(new), text))
        elif kind == "inserted":
            new += [spare.pop(), text]
        elif kind != "deleted":
            kind = None
            new.append(text)
        if kind:
            truth.append((kind, new[-2] if kind == "inserted" else index))
        index += 1 + (kind == "merged")
    for place, text in moving:
        kept = [k for k, sentence in enumerate(new) if abs(k - place) > 5 and sentence in sentences]
        new.insert(rng.choice(kept), text)
    return new, truth


def rightly_named(old, new, truth):
    found = {
        (change.kind, change.old[0] if change.old else change.new_text)
        for change in paraext.diff(old, new)
        if change.kind != "kept"
    }
    return len(found & set(truth)), max(len(truth), len(found))
