import csv

import pytest

from benchmarks import thesis_pools
from gpal.errors import InputError


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_pools_are_built_again_from_the_four_files_of_each(shared_data, tmp_path):
    published = {n: rows_of(shared_data / "post-editing" / f"{n}.tsv") for n in thesis_pools.POOLS}
    for name, rows in published.items():
        (folder := tmp_path / "clone" / "data" / name).mkdir(parents=True)
        files = {
            "time": [row["seconds"].removesuffix(".0") for row in rows],
            "feats.17": ["".join(f"{v}\t" for k, v in r.items() if "feat_" in k) for r in rows],
            "source.trees": [row["source_tree"] for row in rows],
            "target.trees": [row["mt_tree"] for row in rows],
        }
        for file, lines in files.items():
            (folder / file).write_text("\n".join(lines) + "\n", "utf-8")

    for path in thesis_pools.build(tmp_path / "clone", tmp_path / "data"):
        assert rows_of(path) == published[path.stem]
    with pytest.raises(InputError, match="exists already"):
        thesis_pools.build(tmp_path / "clone", tmp_path / "data")
