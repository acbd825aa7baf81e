"""Exports to files: the formats of data sets, duplicates, line breaks, and what is replaced."""

import csv
import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pandas
import pytest

from paraext.exports.publishing import DIGESTS, publish
from paraext.files.writing import draft_beside
from paraext.runs.derived import read_digests
from tests.conftest import EXAMPLES

TEXTS = {
    "a": ["=The old king\r\n  died on Monday.", "His son started a war.", "007"],
    "b": ["The aged king died on Monday.", "His son started a war!", "007"],
}


@pytest.fixture
def folder(cli, jsonl, tmp_path):
    records = [
        {"group": "01", "doc": doc, "sentences": sentences} for doc, sentences in TEXTS.items()
    ]
    turned = zip("ba", TEXTS.values(), strict=True)
    records += [
        {"group": "2", "doc": k, "sentences": [sentences[0].upper()]} for k, sentences in turned
    ]
    cli("align", jsonl(*records), "-o", tmp_path / "run", "--min-score", 0.2)
    return tmp_path / "run"


def links(cli, folder, *options):
    printed = cli("export", folder, "--format", "jsonl", *options).out
    return [json.loads(line) for line in printed.splitlines()]


def test_json_lines_are_the_runs_own(cli, folder):
    assert cli("export", folder, "--format", "jsonl").out == (folder / "links.jsonl").read_text()


def test_parquet_and_xlsx_keep_text_as_text(cli, folder, tmp_path):
    for name in "out.parquet", "out.XLSX":
        cli("export", folder, "-o", tmp_path / name)
    frame = pandas.read_parquet(tmp_path / "out.parquet")
    assert frame.text_a.tolist() == [link["a"]["text"] for link in links(cli, folder)]
    assert (frame.group[0], frame.sentence_a.dtype, frame.score.dtype) == ("01", int, float)
    header, first, _, third, *_ = openpyxl.load_workbook(tmp_path / "out.XLSX").active.rows
    assert [cell.value for cell in header] == list(frame)
    assert (first[3].value, first[3].data_type) == ("=The old king died on Monday.", "s")
    assert (first[0].value, third[3].value, first[7].value) == ("01", "007", frame.score[0])
    cli("export", folder, "-o", tmp_path / "none.parquet", "--min-score", 1)
    assert pandas.read_parquet(tmp_path / "none.parquet").shape == (0, len(header))


def test_wraps_become_spaces_in_files_and_stay_on_stdout(cli, folder, tmp_path):
    for name in "csv", "tsv", "tmx", "table":
        cli("export", folder, "--format", name, "-o", tmp_path / name, *["--languages", "en", "en"])
        assert "old king died" in (tmp_path / name).read_text()
        assert "old king died" not in cli("export", folder, "--format", name).out


def test_excel_gets_its_mark(cli, folder, tmp_path):
    cli("export", folder, "-o", tmp_path / "out.csv", "--excel")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfgroup,")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["text_a"] == "'=The old king died on Monday."


def test_duplicates_and_near_copies(cli, folder):
    every = links(cli, folder)
    assert len(every) == 4
    best = max(every[0], every[3], key=lambda link: link["score"])
    assert links(cli, folder, "--unique") == [link for link in every if link in (best, *every[1:3])]
    assert links(cli, folder, "--min-wording", 0.1) == [every[0], every[3]]


def test_only_an_untouched_export_is_replaced(cli, folder, tmp_path):
    path = tmp_path / "my out.csv"
    cli("export", folder, "-o", path)
    cli("export", folder, "-o", path, "--unique")
    assert len(path.read_text().splitlines()) == 4
    path.write_text(edited := path.read_text() + "my note\n")
    assert "in the way" in cli("export", folder, "-o", path, status=2).err
    assert path.read_text() == edited
    assert "own input" in cli("export", folder, "-o", folder / "links.jsonl", status=2).err


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "choose a --format"),
        (["--format", "xlsx"], "needs -o"),
        (["--format", "tmx", "--excel"], "is for csv"),
    ],
)
def test_options_that_do_not_fit(cli, folder, options, said):
    assert said in cli("export", folder, *options, status=2).err


@pytest.mark.parametrize(
    ("command", "name"), [("export", "a.csv"), ("export", "a.xlsx"), ("report", "a.html")]
)
def test_a_replaced_file_keeps_its_permissions(cli, example_run, tmp_path, command, name):
    for mode in 0o600, 0o444:
        cli(command, example_run, "-o", tmp_path / name)
        (tmp_path / name).chmod(mode)
        cli(command, example_run, "-o", tmp_path / name)
        assert (tmp_path / name).stat().st_mode & 0o777 == mode


def test_exports_side_by_side_keep_each_others_entries(tmp_path):
    def export(number):
        with draft_beside(tmp_path / f"{number}.csv") as draft:
            draft.write_text(str(number))
            publish({tmp_path / f"{number}.csv": draft})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(export, range(32)))
    assert len(read_digests(tmp_path / DIGESTS)) == 32


def test_a_draft_is_removed_once_its_process_is_dead(tmp_path):
    program = (
        "import sys, pathlib; from paraext.files.writing import draft_beside\n"
        "with draft_beside(pathlib.Path(sys.argv[1])) as draft: print(draft, flush=True); input()"
    )
    command = sys.executable, "-c", program, tmp_path / "a"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        theirs = Path(other.stdout.readline().decode().strip())
        with draft_beside(tmp_path / "b"):
            assert theirs.exists()
        other.kill()
    with draft_beside(tmp_path / "b"):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv", None])
def test_a_full_disk_gives_one_line(example_run, tmp_path, name):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    arguments = ["export", example_run, "-o", tmp_path / name] if name else ["group", EXAMPLES]
    command = sys.executable, "-B", "-m", "paraext", *arguments
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=fill)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1


def test_a_file_with_the_bytes_of_an_export_stays_its_owners(cli, example_run, tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_bytes(cli("export", example_run, "--format", "jsonl").out.encode())
    before = path.read_bytes()
    cli("export", example_run, "-o", path)
    assert "in the way" in cli("export", example_run, "-o", path, "--min-score", 0.9, status=2).err
    assert path.read_bytes() == before
