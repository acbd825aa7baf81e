"""The closed classes of English words that more than one stage asks about, as folded forms."""

ARTICLES = frozenset(["the", "a", "an"])
POSSESSIVE_DETERMINERS = frozenset(["my", "your", "his", "its", "our", "their"])  # Not "her".
POSSESSIVE_ENDINGS = frozenset(["'s", "'"])
NEGATIONS = frozenset(
    "not never no nobody nothing none neither nowhere without hardly barely unable".split()  # noqa: SIM905
)
STOP_WORDS = frozenset(
    """
    a about above after again against all also am an and another any are around as at be because
    been before being below between both but by can could did do does doing down during each even
    few for from had has have having he her here hers herself him himself his how i if in into is
    it its itself just may me might more most must my myself no nor not now of off on once only
    onto or other our ours ourselves out over own same shall she should so some such than that the
    their theirs them themselves then there these they this those through to too toward towards
    under until up upon us very was we were what when where which while who whom whose why will
    with would you your yours yourself yourselves 's 'd
    """.split()  # noqa: SIM905
)
