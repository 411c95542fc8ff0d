"""Every reader, given damaged files: it reads sound records, or says clearly why not."""

import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpal import formats
from gpal.errors import InputError
from gpal.formats.tables.examples import parse_examples
from gpal.text import word_vectors
from gpal.trees import parse_tree
from tests import texts
from tests.formats.documents.text import (
    test_json_strings,
    test_po,
    test_posts,
    test_prose,
    test_subtitles,
)
from tests.projects import tagged_xliff

HEADERS = ["id", "source", "mt", "seconds", "mt_tokens", "feat_1", "mt_tree", "translator"]
ROWS = [[n, f"Día {n}, sí", f'Day "{n}"', n + 0.5, 3, -n, "(S (N x))", "Ana"] for n in range(1, 5)]
TABLES = {ext: formats.write_table(ext, HEADERS, ROWS) for ext in formats.TABLE_EXTENSIONS}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',;<>&(){}[]\\/=:-.9e\x80\xc3\xff"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"&#0;", b"&x;", b"\\ud800", b"<![CDATA["),
    *(b"1e999", b"NaN", b"null", b"9" * 400, b"[" * 5000, b"<a>" * 200, b"PK\x03\x04", b""),
]
#: Each change: where, how much is cut, and what is put in, or from where a stretch is copied.
changes = st.lists(
    st.tuples(
        st.randoms(use_true_random=False).map(lambda rng: rng.randrange(10**6)),
        st.sampled_from([0, 0, 1, 1, 3, 20, 10**6]),
        st.sampled_from(PIECES) | st.integers(0, 10**6),
    ),
    min_size=1,
    max_size=3,
)
many = settings(max_examples=120)


def mutated(data, changes):
    for place, cut, piece in changes:
        start = place % (len(data) + 1)
        new = piece if isinstance(piece, bytes) else data[piece % (len(data) + 1) :][:30]
        data = data[:start] + new + data[start + cut :]
    return data


def assert_sound(read):
    try:
        file = read()
    except InputError as error:
        assert "job." in str(error) and len(str(error)) < 1500
        return
    for record in file.records:
        assert record.source.strip() and all(mt.text.strip() for mt in record.mts)
        assert all(0 <= label.seconds < float("inf") for label in record.labels)
        edits = [label.post_edit for label in record.labels]
        stored = record.id, record.source, record.mt, record.document, *edits
        assert b"\0" not in "".join(filter(None, stored)).encode()


@pytest.mark.parametrize("extension", TABLES)
@many
@given(changes)
def test_tables(extension, changes):
    name, data = f"job{extension}", mutated(TABLES[extension], changes)
    assert_sound(lambda: formats.read_file(name, data))
    with suppress(InputError):
        examples = parse_examples(formats.read_table(name, data), ["mt", "mt_tree"], ["seconds"])
        assert len(examples.texts[0]) == len(examples.positions) > 0


@many
@given(changes, st.integers(0, 20))
def test_the_parts_inside_a_workbook(changes, choice):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(TABLES[".xlsx"])) as old, zipfile.ZipFile(packed, "w") as new:
        names = [*old.namelist(), *["xl/worksheets/sheet1.xml"] * 8]
        for name in old.namelist():
            part = old.read(name)
            new.writestr(
                name, mutated(part, changes) if name == names[choice % len(names)] else part
            )
    assert_sound(lambda: formats.read_file("job.xlsx", packed.getvalue()))


@pytest.mark.parametrize(
    "name",
    [
        *("", "x12-segmented.xlf", "x20-okapi.xlf", "trados-mt.sdlxliff", "memoq.mqxliff"),
        *("phrase.mxliff", "tmx-inline.tmx", "pet-job.pej", "pet-result.per"),
    ],
)
@settings(max_examples=40)
@given(changes=changes)
def test_cat_files(shared_data, name, changes):
    data = (shared_data / "formats" / name).read_bytes() if name else tagged_xliff(2)
    suffix = name.rpartition(".")[2] or "xlf"
    assert_sound(lambda: formats.read_file(f"job.{suffix}", mutated(data, changes)))


@many
@given(changes, st.integers(0, 3))
def test_aligned_files(changes, choice):
    files = [b"Uno\nDos\nTres\n", b"One\nTwo\nThree\n", b"1.5\n2\n30\n", b"1 2\n3 4\n5 6e-1\n"]
    files[choice] = mutated(files[choice], changes)
    source, mt, times, features = ((f"job.{n}", data) for n, data in enumerate(files))
    assert_sound(
        lambda: formats.parse_table(
            formats.aligned_table(*source, *mt, times=times, features=features)
        )
    )


@many
@given(changes)
def test_trees(changes):
    with suppress(InputError):
        tree = parse_tree(mutated(texts.tree_for("a b c").encode(), changes).decode("latin-1"))
        assert sum(tree.arities) == max(len(tree.labels) - 1, 0)


@given(changes=changes)
def test_word_vectors(tmp_path_factory, changes):
    path = tmp_path_factory.mktemp("vectors") / "job.vec"
    path.write_bytes(mutated(b"2 3\ncat 1 2 3\ndog 4 5 6e-1\n", changes))
    with suppress(InputError):
        found = word_vectors.look_up(str(path), ["cat", "dog"])
        assert len({len(vector) for vector in found.values()}) <= 1


DOCUMENTS = {
    ".html": test_posts.POST,
    ".txt": test_prose.WRAPPED,
    ".srt": test_subtitles.SRT,
    ".vtt": test_subtitles.VTT,
    ".po": test_po.HEADER + test_po.PLURAL + test_po.ENTRIES,
    ".json": test_json_strings.STRINGS,
}


@pytest.mark.parametrize("extension", DOCUMENTS)
@settings(max_examples=50)
@given(changes)
def test_text_documents(extension, changes):
    name, data = f"job{extension}", mutated(DOCUMENTS[extension].encode(), changes)

    def delivered():
        file = formats.read_file(name, data, target_lang="pl")
        if file.original:
            job = [formats.Deliverable(each, f"Żółć {each.source}") for each in file.records]
            written = formats.write_back(name, file.original, job, None, "pl")
            assert not any("no place" in warning for warning in written.warnings)
        return file

    assert_sound(delivered)
