"""The whole pipeline beside the release and other peers, on two cores and with models cached."""

import json
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice

import pytest

import paraext
from bench import corpora, processes
from paraext import _evidence, _progressive, _scoring, _sparse, _terms, cli
from paraext.text.splitting import split_sentences
from paraext.text.tokens import tokenise

LEXICAL = "--similarity", "lexical"
TWO_WORKERS = "--workers", 2


@pytest.fixture(autouse=True, scope="module")
def warm():
    """Compile the package and build the static table, so that no benchmark times those."""
    processes.python("-m", "compileall", "-q", "paraext")
    paraext.align(["The table is made.", "The table is ready."])


@pytest.fixture
def command(tmp_path):
    """Write records to a new corpus, and make a runner of a command on it."""

    def runner(name, records, *options, **program):
        path = corpora.write(tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl", records)
        return partial(processes.paraext, name, path, "-o", "run", *options, **program)

    return runner


def count_sentences(records):
    return sum(len(record["sentences"]) for record in records)


def test_default_align(data, release, command, tmp_path, figure, note):
    whole = corpora.real_corpus(data)
    groups = list(dict.fromkeys(record["group"] for record in whole))[::10]
    part = [record for record in whole if record["group"] in groups]
    path = corpora.write(tmp_path / "part.jsonl", part)
    ours, serial, theirs = processes.best(
        7,
        *(command("align", whole, "--workers", n) for n in (2, 1)),
        command("align", whole, *TWO_WORKERS, program=release),
    )
    note(f"Default align, {count_sentences(whole):,} sentences: {ours}; one worker: {serial}")
    figure("many groups, two workers against one", serial.seconds / ours.seconds, least=1.2)
    note(f"The same by the release: {theirs}")
    figure("default align, times the release", theirs.seconds / ours.seconds, least=1.2)

    def script(records):
        return processes.python("-m", "bench.speed.peers", corpora.write(path, records)).seconds

    # Its start-up counts once, as it would on the whole.
    start = script([record | {"sentences": record["sentences"][:1]} for record in part[:2]])
    seconds = start + (script(part) - start) * count_sentences(whole) / count_sentences(part)
    note(f"The same by a script, from {count_sentences(part):,} sentences: {seconds:.0f} s")
    figure("default align, times a script", seconds / ours.seconds, least=100)


@pytest.mark.parametrize("similarity", ["static", "lexical"])
def test_numbers_in_every_sentence(data, command, figure, similarity):
    """The same text, with a number or with a word before each sentence's last word."""

    def with_fillers(fillers):
        for record in corpora.distinct_corpus(data, 60_000):
            parts = (text.rpartition(" ") for text in record["sentences"])
            texts = [f"{start} {next(fillers)} {last}" for start, _, last in parts]
            yield record | {"sentences": texts}

    options = "--similarity", similarity, "--workers", 1
    numbers, words = processes.best(
        3,
        command("align", with_fillers(cycle(range(1, 2000))), *options),
        command("align", with_fillers(cycle(["then", "there", "again"])), *options),
    )
    name = f"align {similarity}, time with a number in each sentence, against none"
    figure(name, numbers.seconds / words.seconds, most=1.15)


def test_a_million_sentences(data, release, command, figure, note):
    million, tenth = (partial(corpora.recaps, data, count) for count in (1360, 136))
    ours, theirs, small = processes.best(
        2,
        command("align", million(), *LEXICAL, *TWO_WORKERS),
        command("align", million(), *LEXICAL, *TWO_WORKERS, program=release),
        command("align", tenth(), *LEXICAL, *TWO_WORKERS),
    )
    note(f"lexical, 1,000,960 sentences: {ours}; the release: {theirs}; a tenth: {small}")
    figure("lexical, times the release", theirs.seconds / ours.seconds, least=0.82)
    figure("its memory, against a tenth of the groups", ours.megabytes / small.megabytes, most=1.2)


# A command on two workers, which writes the processor time of the client and that of the workers.
TIMED = """
import json, os, pathlib, sys
import paraext.cli.corpus
started = sum(os.times()[:2])
result = pathlib.Path(sys.argv.pop())
paraext.cli.program()
times = os.times()
result.write_text(json.dumps([sum(times[:2]) - started, sum(times[2:4])]))
"""


@pytest.mark.parametrize("form", ["sentences", "text"])
def test_the_share_of_the_client(data, tmp_path, figure, note, form):
    """The client's work after start-up is what more cores cannot share."""
    records = [
        {"group": f"{copy} {record['group']}", "doc": record["doc"]}
        | {form: " ".join(record["sentences"]) if form == "text" else record["sentences"]}
        for copy in range(4)
        for record in corpora.real_corpus(data)
    ]
    corpus, result = corpora.write(tmp_path / "corpus.jsonl", records), tmp_path / "times.json"
    serial = processes.paraext("align", corpus, "-o", "run", "--workers", 1).seconds
    processes.python("-c", TIMED, "align", corpus, "-o", tmp_path / "run", *TWO_WORKERS, result)
    client, workers = json.loads(result.read_text())
    share = client / serial
    gains = [f"{1 / (share + (1 - share) / cores):.1f} on {cores}" for cores in (16, 64)]
    note(f"As {form}: client {client:.2f} s, workers {workers:.2f} s, one worker {serial:.2f} s")
    note(f"By Amdahl's law, that is a gain of {' and '.join(gains)} cores")
    figure(f"the client's work on {form}, as a share of a one-worker run", share, most=0.15)


def test_the_share_of_the_kernels(data, tmp_path, monkeypatch, note):
    def timed(kernel, *arguments):
        start = time.perf_counter()
        result = kernel(*arguments)
        spent.append(time.perf_counter() - start)
        return result

    spent = []
    corpus = corpora.write(tmp_path / "corpus.jsonl", corpora.recaps(data, 400))
    for module in _evidence, _progressive, _scoring, _sparse, _terms:
        for name, member in vars(module).items():
            if type(member) is type(_terms.join):
                monkeypatch.setattr(module, name, partial(timed, member))
    start = time.perf_counter()
    assert not cli.main(
        ["align", str(corpus), "-o", str(tmp_path / "run"), *LEXICAL, "--workers=1"]
    )
    note(f"lexical spends {sum(spent) / (time.perf_counter() - start):.0%} of its time in kernels")


@pytest.mark.parametrize(("similarity", "floor"), [("static", 1.0), ("hybrid", 1.5)])
def test_two_books_on_two_cores(data, command, figure, note, similarity, floor):
    records = [{"doc": k, "sentences": verses} for k, verses in enumerate(corpora.books(data)[:2])]
    runners = (
        command("align", records, "--similarity", similarity, "--workers", n) for n in (2, 1)
    )
    parallel, serial = processes.best(1 if similarity == "hybrid" else 5, *runners)
    note(f"Two books, {similarity}: {parallel}; one worker: {serial}")
    figure(
        f"two books, {similarity}, two workers against one",
        serial.seconds / parallel.seconds,
        least=floor,
    )


def test_what_two_cores_give(note):
    """The most that two workers can gain on this machine."""
    work = partial(processes.python, "-c", "for k in range(30_000_000): str(k)")

    def together():
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(lambda _: work(), range(2)))

    serial, parallel = processes.best(3, work, together)
    gain = 2 * serial.seconds / parallel.seconds
    note(f"Two plain processes get {gain:.2f} times as much done as one")


def test_start_up(release, figure, note):
    tale = sorted((processes.ROOT / "examples/tortoise-and-hare").iterdir())[:2]
    align = partial(processes.paraext, "align", *tale, "-o", "run")
    bare, version, ours, theirs = processes.best(
        10,
        partial(processes.python, "-c", "pass"),
        partial(processes.paraext, "--version"),
        align,
        partial(align, program=release),
    )
    note(f"--version: {version.seconds:.3f} s; two documents: {ours}; the release: {theirs}")
    figure(
        "--version, against 3 times Python's and 0.1 s",
        version.seconds / (3 * bare.seconds + 0.1),
        most=1,
    )
    figure("align, two documents, times the release", theirs.seconds / ours.seconds, least=0.85)


def test_memory(data, command, figure, note):
    first, second, _ = corpora.books(data)
    a, b = (" ".join(islice(" ".join(verses[25:]).split(), 800)) for verses in (first, second))
    assert all(900 < len(tokenise(text)) < 1000 for text in (a, b))
    pair = [{"doc": k, "sentences": [text]} for k, text in enumerate([a, b])]
    figure(
        "a pair of 950 words, MB",
        command("extract", pair, "--min-score", 0.01)().megabytes,
        most=500,
    )
    many = command("align", corpora.recaps(data, 1, 300, 50), *TWO_WORKERS)()
    note(f"One group of 300 documents of 50 sentences: {many}")
    figure("300 documents in a group, MB", many.megabytes, most=800)


def seconds_for(function, argument):
    """Time a call, as the best of three."""
    return min(timeit.repeat(partial(function, argument), number=1, repeat=3))


@pytest.mark.parametrize("similarity", ["static", "lexical"])
def test_growth_with_unrelated_documents(data, figure, similarity):
    english = list(dict.fromkeys(corpora.read_lines(data, "hansards.en")))
    numbers = [f"{k} {k * k}" for k in range(50_000)]
    align = paraext.Pipeline(similarity=similarity).align
    small, large = (seconds_for(align, [english[:n], numbers[:n]]) for n in (5_000, 50_000))
    figure(f"ten times the unrelated text, {similarity}", large / small, most=15)


@pytest.mark.parametrize("kind", ["Chinese", "quotation marks"])
def test_growth_with_a_long_paragraph(figure, kind):
    sentence = "他走进了房间，然后坐下。" if kind == "Chinese" else 'He said "no" and \'yes. '
    small, large = (seconds_for(split_sentences, sentence * n) for n in (5_000, 50_000))
    figure(f"ten times the paragraph, {kind}", large / small, most=15)
