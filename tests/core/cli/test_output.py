"""What commands print into a file or a pipe."""

import io
import json
import subprocess
import sys

import pytest

from clusterlab.cli import main

NAME = "年齢 Ωμέγα"


@pytest.fixture
def printed(tmp_path, write_csv, monkeypatch):
    """Both streams, as a western Windows opens them when they are redirected."""
    rows = [[row % 2 * 20 + row % 5, row % 7] for row in range(40)]
    path = write_csv(tmp_path / "表.csv", [[NAME, "b"], *rows])

    def printed(verb, *words):
        streams = {name: io.TextIOWrapper(io.BytesIO(), "cp1252") for name in ("stdout", "stderr")}
        for name, stream in streams.items():
            monkeypatch.setattr(sys, name, stream)
        main([verb, str(path), *words])
        sys.stderr.flush()
        return [stream.buffer.getvalue() for stream in streams.values()]

    return printed


def test_text_is_utf_8(printed):
    assert NAME in printed("inspect")[0].decode()


def test_a_refusal_is_utf_8(printed):
    assert "身長" in printed("run", "--columns", "身長")[1].decode()


def test_json_is_ascii_and_so_the_same_in_every_code_page(printed):
    record = json.loads(printed("inspect", "--json")[0].decode("ascii"))
    assert record["columns"][0]["name"] == NAME


def test_a_reader_that_has_left_is_no_error(data):
    program = "import sys, clusterlab.cli as cli; sys.stdin.read(); sys.exit(cli.main())"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    words = [sys.executable, "-c", program, "inspect", data / "retail.csv"]
    with subprocess.Popen(words, **pipes) as command:
        command.stdout.close()
        command.stdin.close()
        assert (command.stderr.read(), command.wait()) == (b"", 0)


def test_a_missing_code_in_another_encoding_is_refused(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text("a,b\n1,2\n3,x\n5,7\n")
    assert main(["inspect", str(path), "--missing-codes", "\udcff"]) == 1
    assert "no text" in capsys.readouterr().err
