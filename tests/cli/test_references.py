from tests.projects import make_project


def test_memories_are_imported_listed_and_removed(gpal, db, tmp_path):
    make_project(db, 1, "job")
    (tmp_path / "old.csv").write_text("Theirs,Ours\nA bus,Ein Bus\n")
    assert "no source column" in gpal("memory old.csv --project job", fails=True)
    columns = "--column source=Theirs --column target=Ours"
    listed = {"memories": [{"name": "old.csv", "entries": 1}]}
    assert gpal(f"memory old.csv --project job {columns} --json") == listed
    assert gpal("memory --project job --json") == listed
    assert gpal("memory --project job --remove old.csv --json") == {"memories": []}
    assert "no memory called old.csv" in gpal("memory --project job --remove old.csv", fails=True)


def test_instructions_are_set_from_a_file_shown_and_removed(gpal, db, tmp_path):
    make_project(db, 1, "job")
    (tmp_path / "brief.txt").write_text("Höflich.\r\nKurz.", "utf-16")
    gpal("instructions --project job --file brief.txt")
    assert gpal("instructions --project job --json") == {"instructions": "Höflich.\nKurz."}
    assert "has no instructions" in gpal("instructions --project job --set", "")
