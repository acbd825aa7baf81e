import csv
import io
import subprocess
import sys
import warnings

import openpyxl
import pytest

from paraext.base.errors import InputError
from paraext.files import grids
from paraext.files.tables import guard_cell, read_table, unguard_cell, write_table


@pytest.fixture
def read(tmp_path):
    def rows(text, encoding="utf-8", saved_as=None):
        path = tmp_path / "t.csv"
        path.write_bytes(text.encode(saved_as or encoding))
        placed_rows = read_table(path, ["doc_a", "text"], ["group"], encoding=encoding)
        return [(where.rpartition(":")[2], row) for where, row in placed_rows]

    return rows


@pytest.mark.parametrize(
    "text",
    [
        'doc_a,text\n007,"x, y; z"\n',
        '\ufeff"Doc A";" TEXT "\r\n007;"x, y; z"\r\n',
        "text\tnotes\tdoc-a\rx, y; z\t\t007",
        'Text, with a "title\n\nsep=;\ndoc_a,text\n,\n\n007,"x, y; z",,\n  \ndoc_a,text\n',
    ],
)
def test_forms_of_one_table_read_alike(read, text):
    assert [row for _, row in read(text)] == [{"doc_a": "007", "text": "x, y; z"}]


def test_rows_are_placed_where_they_start(read):
    long = "x" * 500_000
    assert read(f'Title\ndoc_a,text,group\n1,"a\nb",g\n\n2,{long}\n') == [
        ("3", {"doc_a": "1", "text": "a\nb", "group": "g"}),
        ("6", {"doc_a": "2", "text": long, "group": ""}),
    ]


HOST_PROGRAM = """
import csv, pathlib, sys

csv.field_size_limit(10)
limits = set()
sys.setprofile(lambda *_: limits.add(csv.field_size_limit()))  # At every call and return.
from paraext.files.tables import read_table

rows = read_table(pathlib.Path(sys.argv[1]), ["doc_a", "text"])
print([len(row["text"]) for _, row in rows], limits)
"""


def test_long_cells_are_read_without_changing_the_hosts_field_size_limit(tmp_path):
    path, long = tmp_path / "t.csv", "x" * 200_000
    path.write_text(f'{long}\ndoc_a,text\n1,{long}\n2,"{long}\n"\n')
    output = subprocess.check_output([sys.executable, "-c", HOST_PROGRAM, path], text=True)
    assert output == "[200000, 200001] {10}\n"


@pytest.mark.parametrize("in_host", [True, False])
def test_a_workbook_is_read_without_changing_the_hosts_warning_filters(
    tmp_path, monkeypatch, in_host
):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["x"])
    book.save(tmp_path / "t.xlsx")

    def load_with_warning(*args, **options):
        warnings.warn("no default style", stacklevel=1)
        return openpyxl.reader.excel.load_workbook(*args, **options)

    monkeypatch.setattr(openpyxl, "load_workbook", load_with_warning)
    monkeypatch.setattr(grids, "is_dedicated_process", lambda: not in_host)
    with warnings.catch_warnings(record=True, action="always") as shown:
        rows = [row for _, row in read_table(tmp_path / "t.xlsx", ["text"])]
    assert rows == [{"text": "x"}]
    assert any("no default style" in str(warning.message) for warning in shown) == in_host


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header; expected the columns doc_a, text"),
        ("doc_a|text\n1|x\n", "commas, semicolons or tabs"),
        ("Title\ndoc_a,txt\n", r"t.csv:2: the header lacks text"),
        ("doc_a,text,Text\n", "two columns named 'text'"),
        ("doc_a,text\n1,x\n2,x, y\n", r"t.csv:3: the row has 3 cells but the header has 2"),
        ('doc_a,text\n1,"x\n2,y\n', r"t.csv:2: a quote is not closed"),
        ('doc_a,text\n1,"x\n2,"y"\n', r"t.csv:2: a quote is not closed"),
    ],
)
def test_errors_name_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_encoding_is_named_not_guessed(read):
    text = "doc_a,text\n1,café\n"
    assert read(text, "cp1252")[0][1]["text"] == "café"
    with pytest.raises(InputError, match=r"t.csv:2: .*--encoding"):
        read(text, saved_as="cp1252")


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        " @x",
        "- Hi",
        "+x",
        "\tx",
        "007",
        "1e5",
        "1-2",
        "SEPT2",
        "3:16",
        "TRUE",
        "'=x",
        "''1",
    ],
)
def test_what_a_spreadsheet_would_change_is_guarded(text):
    assert guard_cell(text) == "'" + text
    assert unguard_cell(guard_cell(text)) == text


@pytest.mark.parametrize("text", ["", "'Tis so", "ep2", "Mark/1", "May", "7 dwarfs"])
def test_other_text_is_left_alone(text):
    assert guard_cell(text) == unguard_cell(text) == text


@pytest.mark.parametrize("separator", ",\t")
def test_written_tables_read_back(separator):
    file = io.StringIO()
    write_table(file, ["a", "b"], [["x\ry", -1], ['"q",\t\n', "=x"]], separator=separator)
    rows = csv.reader(io.StringIO(file.getvalue(), newline=""), delimiter=separator)
    assert list(rows) == [["a", "b"], ["x\ry", "-1"], ['"q",\t\n', "'=x"]]
