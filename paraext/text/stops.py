"""What the library's splitter gets wrong: stops that end no sentence, and ends that it misses."""

import re
from collections.abc import Iterator

import regex

from paraext.text.artefacts import FOOTNOTE
from paraext.text.tokens import STOP_WORDS

# These stand before what they belong to, in one language or another.
BEFORE_NAMES = frozenset(
    """
    mr mrs ms messrs dr drs prof rev fr st mt capt lt sgt col gen gov sen hon supt insp
    vs cf viz eg ie esp incl eds trans comp feat
    mme mmes mlle mlles mgr ste frl bzw ggf vgl sog evtl inkl sra srta dra dña sig dott
    """.split()  # noqa: SIM905
)
BEFORE_NUMBERS = frozenset(
    """
    vol vols ch chs chap chaps p pp fig figs tab nos nr art sec sect para par pt bk op ll vv eq
    ref refs ca approx tel ext ver app ep kap bd abb abs anm cap pág núm
    """.split()  # noqa: SIM905
)
ABBREVIATED = frozenset("etc al inc co corp ltd jr sr bros ft ed ca approx op ref".split())  # noqa: SIM905
MEASURES = frozenset("approx ca tbsp tsp oz lb lbs pkg qt pt gal".split())  # noqa: SIM905
TITLES = {"fr": ("MM", "M", "Me", "Pr", "av", "apr"), "de": ("Hr", "Fr"), "es": ("Sr", "D")}
# Languages that write an ordinal with a stop, and the German words that lead up to one.
ORDINALS = frozenset("cs da de et fi hr hu is lv nb nn no pl sk sl sr tr".split())  # noqa: SIM905
DETERMINER = re.compile(
    r"\b(?:[ai]m|zu[mr]|vom|beim|ins|de[mnrs]|die|das|(?:[msd]?ein|ihr|unser|jed)e[mnrs]?"
    r"|sein|ihr|bis|ab) $",
    re.IGNORECASE,
)
NUMERAL = re.compile(r"\d|(?:[IVXLC]+|[A-H])\b(?! [a-z']{2})|[ivxlc]+\b")
VERSE = re.compile(r"\d+[:.]\d")
LIST_NUMBER = re.compile(r"(?:\s*\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[IVX]{1,4}|[ivx]{1,4})|.*: 1)\.")
SPEECH_TAG = re.compile('[^。！？："「没沒不]{0,12}[问問说說道叫喊答嚷想][着著]?[。，]|と|って')
SAID = (
    "said|cried|asked|thought|wondered|shouted|called|exclaimed|whispered|yelled|screamed|replied"
)
GOES_ON = re.compile(
    rf"(?:and|but|or|as|at|to|in|with|from|when|while|until|which|(?:s?he |they )?(?:{SAID}))\b"
)
NAMED_TAG = re.compile(rf"[A-Z][\w.]*(?: [A-Z]\w*)? (?:{SAID})(?: \w+ly)?(?:\.|, [a-z])")
CRIES = '!"', '?"', "!'", "?'"
DASHED_TAG = regex.compile(r"[—–] ?\p{Ll}")
TRAILING = re.compile(rf"(?:[\"')\]»_]|{FOOTNOTE})+(?=\s|$)")
INITIAL = re.compile(r"(?<=[A-Z]\.)-?[A-Z]\.")
# Most ends: after a word that is too long for an abbreviation, and before a capital.
CERTAIN = re.compile(r"(?<=[a-z]{5}[.!?])(?= +[A-Z])|$")
AROUND = 40  # Characters.

ELISION = re.compile(r"'(?<![^ ].)(?=\d\d(?:s|\b(?!'))|(?:em|til|tis|twas|cause)\b)")
QUOTE = re.compile(r'["()]')
EMOTICON = re.compile(r"(?<=[:;=])[()]|(?<=[:;]-)[()]")
ELLIPSIS = r"…(?<=\w.)…*(?= +[\"']?(?!I\b)[A-ZÀ-ÞА-ЯΑ-Ω])|……(?<=(\w)\w\w..)(?=[一-鿿])(?!\1)"
UNSEEN_END = re.compile(rf"[。！？](?=[0-9A-Za-z])|{ELLIPSIS}")
FULL_STOP = re.compile(
    rf"\.(?:(?<=\w.)(?:{FOOTNOTE}+|_|(?<=[a-z]{{4}}.)\d{{1,3}})"
    rf"|(?<=[a-z]{{2}}.)|(?<=[a-z] I.)|(?<=\w{4}.)[])])"
    r"(?= +[\"']?[A-ZÀ-ÞА-ЯΑ-Ω])"
)
PICTURES = regex.compile(
    r"(?:\p{Extended_Pictographic}(?<![©®™‼⁉↔-↪▪-◾])[\p{Emoji_Modifier}\ufe0f\u200d]*)++"
    r"(?= +\p{Lu}\S{0,30} \w)"
)
PICTORIAL = re.compile("[\u2600-\U0001faff]")


def without_strays(text: str) -> str:
    """Inch marks, smileys, elisions and what is never closed hide every stop up to the next mark.

    >>> without_strays('A 9" nail :( and a "quote" (here)')
    'A 9  nail :  and a "quote" (here)'
    """
    text = ELISION.sub(" ", text) if "'" in text else text
    if '"' not in text and "(" not in text:
        return text
    strays, brackets, quote = list[int](), list[int](), list[int]()  # The last two are open.
    for found in QUOTE.finditer(text):
        mark, at = found[0], found.start()
        before, after = text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
        if mark == '"':
            opens = not quote
            if (before in " ([—-") != (after == " "):
                opens = before in " ([" or (after != " " and opens and not before.isdigit())
            strays += quote if opens else [at] * (not quote)
            quote = [at] * opens
        elif EMOTICON.match(text, at) and not after.isalnum():
            strays.append(at)
        else:
            brackets[-1:] = [*brackets[-1:], at] if mark == "(" else []
    if not (strays := strays + brackets + quote):
        return text
    characters = list(text)
    for at in strays:
        characters[at] = " "
    return "".join(characters)


def missed(text: str, known: set[int], language: str) -> Iterator[int]:
    """The ends that are not `known`. Inside a quotation, none is looked for."""
    ends = [
        end
        for own in FULL_STOP.finditer(text)
        if (end := own.end()) not in known and (own[0] != "." or _is_a_word(text, end, language))
    ]
    if not text.isascii():
        ends += (own.end() for own in UNSEEN_END.finditer(text))
        if PICTORIAL.search(text):
            ends += (
                own.end() for own in PICTURES.finditer(text) if _after_clause(text, own.start())
            )
    last = quotes = depth = 0
    for end in sorted(ends):
        quotes += text.count('"', last, end)
        depth += text.count("(", last, end) - text.count(")", last, end)
        last = end
        if quotes % 2 == 0 and depth <= 0 and not _in_single_quotes(text, end):
            yield end


def _after_clause(text: str, start: int) -> bool:
    """In "We all ❤ New York", the picture is a word."""
    return len(re.split("[.!?]", text[max(start - AROUND, 0) : start])[-1].split()) > 2


def _in_single_quotes(text: str, end: int) -> bool:
    start = max(text.rfind(" '", max(end - 5 * AROUND, 0), end), 0)
    return "'" in text[start : start + 2] and "' " not in text[start + 2 : end]


def _is_a_word(text: str, end: int, language: str) -> bool:
    """The library takes "me", "sat" and others for abbreviations."""
    word = _last_word(text, end)
    listed = word in BEFORE_NAMES or word in ABBREVIATED
    return language == "en" and (word == "I" or (word.isalpha() and word.islower() and not listed))


def _last_word(text: str, end: int) -> str:
    return text[max(end - AROUND, 0) : end - 1].rpartition(" ")[2].lstrip("\"'([")


def true_ends(text: str, ends: list[int], language: str) -> Iterator[int]:
    """Each with the closing quotes and footnote marks that follow it."""
    start = 0
    for end in ends:
        if not CERTAIN.match(text, end):
            end = trailing.end() if (trailing := TRAILING.match(text, end)) else end
            if end <= start or _goes_on(text, start, end, language):
                continue
        yield (start := end)


def _goes_on(text: str, start: int, end: int, language: str) -> bool:
    """Whether the sentence from `start` continues past the mark before `end`."""
    rest, mark = text[end : end + AROUND].lstrip(), text[end - 1]
    if not rest:
        return False
    if rest[0] in ",;" or mark == "," or INITIAL.match(text, end):
        return True
    if mark != ".":
        if DASHED_TAG.match(rest) or (text[end - 2 : end] in CRIES and NAMED_TAG.match(rest)):
            return True
        if text[end - 2 : end] in ('？"', '！"', "？」", "！」", "。」"):
            return bool(SPEECH_TAG.match(rest))
        return mark in "!?…" and rest[0].islower() and _is_cry(text[start:end], rest)
    word = _last_word(text, end)
    if len(word) > 6:
        return False
    if end - start < AROUND and LIST_NUMBER.fullmatch(text, start, end):
        return True
    if word.isdigit():
        led = language == "de" and DETERMINER.search(text[: end - len(word) - 1][-AROUND:])
        return language in ORDINALS and len(word) < 4 and bool(led or rest[0].islower())
    lower = word.lower()
    if (
        word in TITLES.get(language, ())
        or (word.istitle() and lower in BEFORE_NAMES)
        or word == "P.S"
    ):
        return rest.split()[0].lower() not in STOP_WORDS or language != "en"
    dotted = not word.islower() and ("." in word or "-" in word)
    if rest[0].islower() and (dotted or lower in MEASURES):
        return True
    if lower in BEFORE_NUMBERS:
        return bool(NUMERAL.match(rest))
    return word.istitle() and len(word) < 6 and bool(VERSE.match(rest))


def _is_cry(text: str, rest: str) -> bool:
    """Before a small letter, in the writing of one who does start sentences with a capital."""
    words = text.lstrip(" \"'").split()
    if not (words and words[0][0].isupper()) or words[-1][-2:] in ("!!", "??"):
        return False
    return len(words) < 3 or words[-1].istitle() or bool(GOES_ON.match(rest))
