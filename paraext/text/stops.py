"""What the library's splitter gets wrong: stops that end no sentence, and ends that it misses."""

import re
from collections.abc import Iterator
from itertools import chain

import regex

from paraext.text.artefacts import FOOTNOTE
from paraext.text.lexicon import STOP_WORDS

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
SPEECH_VERBS = (
    "said|cried|asked|thought|wondered|shouted|called|exclaimed|whispered|yelled|screamed|replied"
)
CONTINUATION = re.compile(
    r"(?:and|but|or|as|at|to|in|with|from|when|while|until|which"
    rf"|(?:s?he |they )?(?:{SPEECH_VERBS}))\b"
)
NAMED_TAG = re.compile(rf"[A-Z][\w.]*(?: [A-Z]\w*)? (?:{SPEECH_VERBS})(?: \w+ly)?(?:\.|, [a-z])")
QUOTED_EXCLAMATIONS = '!"', '?"', "!'", "?'"
DASHED_TAG = regex.compile(r"[—–] ?\p{Ll}")
TRAILING = re.compile(rf"(?:[\"')\]»_]|{FOOTNOTE})+(?=\s|$)")
INITIAL = re.compile(r"(?<=[A-Z]\.)-?[A-Z]\.")
# Most ends: after a word that is too long for an abbreviation, and before a capital.
CERTAIN_END = re.compile(r"(?<=[a-z]{5}[.!?])(?= +[A-Z])|$")
CONTEXT = 40  # Characters that are looked at on either side of a stop.

ELISION = re.compile(r"'(?<![^ ].)(?=\d\d(?:s|\b(?!'))|(?:em|til|tis|twas|cause)\b)")
QUOTE_OR_BRACKET = re.compile(r'["()]')
EMOTICON = re.compile(r"(?<=[:;=])[()]|(?<=[:;]-)[()]")
ELLIPSIS = r"…(?<=\w.)…*(?= +[\"']?(?!I\b)[A-ZÀ-ÞА-ЯΑ-Ω])|……(?<=(\w)\w\w..)(?=[一-鿿])(?!\1)"
UNSEEN_END = re.compile(rf"[。！？](?=[0-9A-Za-z])|{ELLIPSIS}")
FULL_STOP = re.compile(
    rf"\.(?:(?<=\w.)(?:{FOOTNOTE}+|_|(?<=[a-z]{{4}}.)\d{{1,3}})"
    rf"|(?<=[a-z]{{2}}.)|(?<=[a-z] I.)|(?<=\w{4}.)[])])"
    r"(?= +[\"']?[A-ZÀ-ÞА-ЯΑ-Ω])"
)
EMOJI = regex.compile(
    r"(?:\p{Extended_Pictographic}(?<![©®™‼⁉↔-↪▪-◾])[\p{Emoji_Modifier}\ufe0f\u200d]*)++"
    r"(?= +\p{Lu}\S{0,30} \w)"
)
SPOKEN_END = regex.compile(r"[.!?](?= [¿¡]?\p{Lu})|[!?](?= \d)")
MAYBE_EMOJI = re.compile("[\u2600-\U0001faff]")


def without_strays(text: str) -> str:
    """Blank out inch signs, smileys, elisions, and quotes and brackets that are never closed.

    To the splitter, each would hide every stop up to the next quote or bracket.

    >>> without_strays('A 9" nail :( and a "quote" (here)')
    'A 9  nail :  and a "quote" (here)'
    """
    if "'" in text:
        text = ELISION.sub(" ", text)
    if '"' not in text and "(" not in text:
        return text
    strays: list[int] = []
    open_brackets: list[int] = []
    open_quote: list[int] = []  # At most one.
    for match in QUOTE_OR_BRACKET.finditer(text):
        character = match[0]
        at = match.start()
        before = text[at - 1 : at] or " "
        after = text[at + 1 : at + 2] or " "
        if character == '"':
            opens = not open_quote
            if (before in " ([—-") != (after == " "):
                opens = before in " ([" or (after != " " and opens and not before.isdigit())
            if opens:
                strays += open_quote
                open_quote = [at]
            elif open_quote:
                open_quote = []
            else:
                strays.append(at)
        elif EMOTICON.match(text, at) and not after.isalnum():
            strays.append(at)
        elif character == "(":
            open_brackets.append(at)
        elif open_brackets:
            open_brackets.pop()
    strays += open_brackets + open_quote
    if not strays:
        return text
    characters = list(text)
    for at in strays:
        characters[at] = " "
    return "".join(characters)


def missed_ends(text: str, known: set[int], language: str) -> Iterator[int]:
    """Yield the sentence ends that are not `known`. Inside a quotation, none is looked for."""
    ends = []
    for stop in FULL_STOP.finditer(text):
        end = stop.end()
        if end not in known and (stop[0] != "." or _is_a_word(text, end, language)):
            ends.append(end)
    if not text.isascii():
        ends += (stop.end() for stop in UNSEEN_END.finditer(text))
        if MAYBE_EMOJI.search(text):
            ends += (
                stop.end() for stop in EMOJI.finditer(text) if _after_clause(text, stop.start())
            )
    last = quotes = depth = 0
    for end in sorted(ends):
        quotes += text.count('"', last, end)
        depth += text.count("(", last, end) - text.count(")", last, end)
        last = end
        if quotes % 2 == 0 and depth <= 0 and not _in_single_quotes(text, end):
            yield end


def spoken_ends(text: str) -> Iterator[int]:
    """Yield where the sentences of speech end, in which only titles and initials are abbreviated.

    >>> list(spoken_ends("No. Ask Dr. Lee. ¿Bien? 32."))
    [3, 16, 23]
    """
    for stop in SPOKEN_END.finditer(text):
        word = _last_word(text, stop.end())
        is_title = word.lower() in BEFORE_NAMES or word in chain(*TITLES.values(), ["Jr"])
        is_short_form = is_title or len(word) < 2 or word.isdigit() or "." in word
        if stop[0] != "." or not is_short_form:
            yield stop.end()


def _after_clause(text: str, start: int) -> bool:
    """Tell whether a clause stands before an emoji. In "We all ❤ New York", it is a word."""
    return len(re.split("[.!?]", text[max(start - CONTEXT, 0) : start])[-1].split()) > 2


def _in_single_quotes(text: str, end: int) -> bool:
    start = max(text.rfind(" '", max(end - 5 * CONTEXT, 0), end), 0)
    return "'" in text[start : start + 2] and "' " not in text[start + 2 : end]


def _is_a_word(text: str, end: int, language: str) -> bool:
    """Tell whether a full word stands before the stop.

    The library takes "me", "sat" and others for abbreviations.
    """
    word = _last_word(text, end)
    is_abbreviation = word in BEFORE_NAMES or word in ABBREVIATED
    return language == "en" and (
        word == "I" or (word.isalpha() and word.islower() and not is_abbreviation)
    )


def _last_word(text: str, end: int) -> str:
    """Return the word before the stop that ends at `end`."""
    return text[max(end - CONTEXT, 0) : end - 1].rpartition(" ")[2].lstrip("\"'([")


def true_ends(text: str, ends: list[int], language: str) -> Iterator[int]:
    """Drop the false ends, and move the others past closing quotes and footnote signs."""
    start = 0
    for end in ends:
        if not CERTAIN_END.match(text, end):
            if trailing := TRAILING.match(text, end):
                end = trailing.end()
            if end <= start or _continues(text, start, end, language):
                continue
        yield end
        start = end


def _continues(text: str, start: int, end: int, language: str) -> bool:
    """Tell whether the sentence from `start` continues past the punctuation before `end`."""
    following = text[end : end + CONTEXT].lstrip()
    punctuation = text[end - 1]
    if not following:
        return False
    if following[0] in ",;" or punctuation == "," or INITIAL.match(text, end):
        return True
    if punctuation != ".":
        if DASHED_TAG.match(following) or (
            text[end - 2 : end] in QUOTED_EXCLAMATIONS and NAMED_TAG.match(following)
        ):
            return True
        if text[end - 2 : end] in ('？"', '！"', "？」", "！」", "。」"):
            return bool(SPEECH_TAG.match(following))
        return (
            punctuation in "!?…"
            and following[0].islower()
            and _is_inner_exclamation(text[start:end], following)
        )
    word = _last_word(text, end)
    if len(word) > 6:
        return False
    if end - start < CONTEXT and LIST_NUMBER.fullmatch(text, start, end):
        return True
    if word.isdigit():
        after_determiner = language == "de" and DETERMINER.search(
            text[: end - len(word) - 1][-CONTEXT:]
        )
        return (
            language in ORDINALS
            and len(word) < 4
            and bool(after_determiner or following[0].islower())
        )
    lower = word.lower()
    is_title = word in TITLES.get(language, ()) or (word.istitle() and lower in BEFORE_NAMES)
    if is_title or word == "P.S":
        return following.split()[0].lower() not in STOP_WORDS or language != "en"
    dotted = not word.islower() and ("." in word or "-" in word)
    if following[0].islower() and (dotted or lower in MEASURES):
        return True
    if lower in BEFORE_NUMBERS:
        return bool(NUMERAL.match(following))
    return word.istitle() and len(word) < 6 and bool(VERSE.match(following))


def _is_inner_exclamation(text: str, following: str) -> bool:
    """Tell whether "!", "?" or "…" before a small letter stands within a sentence.

    That is so only in the writing of one who does start sentences with a capital.
    """
    words = text.lstrip(" \"'").split()
    if not (words and words[0][0].isupper()) or words[-1][-2:] in ("!!", "??"):
        return False
    return len(words) < 3 or words[-1].istitle() or bool(CONTINUATION.match(following))
