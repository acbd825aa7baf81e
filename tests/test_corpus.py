import pytest

from paraext import InputError, read_corpus


def outline(*paths, **options):
    return [
        (group.name, {document.name: document.sentences for document in group.documents})
        for group in read_corpus(*paths, **options)
    ]


def test_records_of_a_group_need_not_be_adjacent(jsonl):
    path = jsonl(
        {"group": "ep10", "doc": "a", "text": "It rained. We left."},
        {"group": "ep2", "doc": 7, "sentences": [["It", "rained"], "We left."], "text": "Unused."},
        {"doc": "c", "text": "Alone.", "other": 1},
        {"group": "ep10", "doc": "b", "sentences": []},
    )
    assert outline(path) == [
        ("default", {"c": ["Alone."]}),
        ("ep2", {"7": ["It rained", "We left."]}),
        ("ep10", {"a": ["It rained.", "We left."], "b": []}),
    ]


def test_a_folder_of_files_is_a_group_and_a_folder_of_folders_a_corpus(tmp_path):
    for name in "one/a.txt", "one/B.TXT", "one/.hidden.txt", "one/photo.png", "two/a.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"\xef\xbb\xbfHello.\r\n")
    first = ("one", {"B": ["Hello."], "a": ["Hello."]})
    assert outline(tmp_path / "one") == [first]
    assert outline(tmp_path) == [first, ("two", {"a": ["Hello."]})]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"doc": "b", "text": "x"', "one JSON object a line"),
        (b"[1]", "one JSON object a line"),
        (b'{"text": "x"}', 'no "doc"'),
        (b'{"doc": ["b"], "text": "x"}', "name or a number"),
        (b'{"doc": "b"}', '"sentences" .* or "text"'),
        (b'{"doc": "b", "sentences": "x"}', "must be a list"),
        (b'{"doc": "b", "sentences": [3]}', "neither a text nor"),
        (b'{"doc": "b", "text": "\\ud800"}', "surrogate"),
        (b'{"doc": "b", "text": "caf\xe9"}', "--encoding"),
        (b'{"doc": "a", "text": "x"}', "already has a document 'a', from .*:1"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "corpus.jsonl"
    path.write_bytes(b'{"doc": "a", "text": "x"}\n\n' + line)
    with pytest.raises(InputError, match=f"corpus.jsonl:3: .*{message}"):
        read_corpus(path)


def test_missing_and_empty_input(tmp_path):
    with pytest.raises(InputError, match="no documents"):
        read_corpus(tmp_path)
    with pytest.raises(InputError, match="gone: No such file"):
        read_corpus(tmp_path / "gone")
