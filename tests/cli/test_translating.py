from pathlib import Path

import pytest

from gpal.cli import main
from tests.mt_servers import KEY


def test_translate_says_what_it_would_send_why_it_stopped_and_what_it_did(
    gpal, mt_server, monkeypatch, capsys
):
    Path("job.csv").write_text("source\nOne.\nTwo.\nOne.\n")
    gpal("import job.csv --project p --source-lang en --target-lang de")
    command = f"translate --project p --provider deepl --url {mt_server.url}"
    assert "sends 8 characters of 3 segments to 127.0.0.1" in gpal(f"{command} --dry-run")
    monkeypatch.setenv("DEEPL_AUTH_KEY", "mistyped-key")
    monkeypatch.setattr("sys.argv", ["gpal", *command.split(), "--json"])
    with pytest.raises(SystemExit, match="refused the key. Check DEEPL_AUTH_KEY"):  # noqa: RUF043
        main()
    assert capsys.readouterr() == ('{"translated": 0, "from_memory": 0, "failed": 3}\n', "")
    monkeypatch.setenv("DEEPL_AUTH_KEY", KEY)
    assert gpal(f"{command} --json") == {"translated": 3, "from_memory": 0, "failed": 0}
    monkeypatch.delenv("OPENAI_API_KEY")
    local = f"translate --project p --provider openai --url {mt_server.url}/v1 --llm small"
    assert gpal(local) == "Translated 3 segments.\n"
    assert not any(KEY.encode() in file.read_bytes() for file in Path().glob("gpal.sqlite*[ela]"))


def test_a_documents_new_version_keeps_the_mt_of_its_unchanged_sentences(gpal, mt_server):
    for text in ("It is red. It is old.", "It is new. It is red."):
        Path("page.html").write_text(f"<p>{text}</p>")
        gpal("import page.html --project p --source-lang en --target-lang de")
        gpal(f"translate --project p --provider deepl --url {mt_server.url}")
    assert mt_server.batches == [["It is red.", "It is old."], ["It is new."]]
