"""Replays 600 sentences of fr-en, from raw text alone, through the live claim and edit path."""

import tempfile
from dataclasses import replace

import numpy as np

from benchmarks.common import mean_and_error, print_table, read_pool
from benchmarks.studies import unseen
from gpal.service import Database, projects
from gpal.service.lab import replay
from gpal.service.projects.status import project_status

SENTENCES = 600
SEEDS = range(5)
POINTS = (10, 25, 50, 100, 200, 300, 450)  # a quarter of the sentences go to evaluation


def curves_of(db, file, seed):
    project = replay.create_simulation(
        db, f"Seed {seed}", file, seed=seed, source_lang="fr", target_lang="en"
    )
    projects.set_model(db, project, unseen("fr-en"))
    project = projects.get_project(db, project.slug)
    replay.play(db, project, file, limit=SENTENCES)
    return project_status(db, project).curves


def main():
    file = read_pool("fr-en")
    file = replace(file, records=[record._replace(features={}) for record in file.records])
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"{folder}/gpal.sqlite")
        runs = [curves_of(db, file, seed) for seed in SEEDS]

    def at(labels, of, metric):
        return np.array(
            [np.interp(labels, run["labels"], run[of][metric]["value"]) for run in runs]
        )

    print_table(
        ["Training labels", "NLPD", "Constant's", "Difference", "MAE", "Constant's", "r"],
        [
            [
                labels,
                *(f"{at(labels, of, 'nlpd').mean():.3f}" for of in ("model", "baseline")),
                mean_and_error(at(labels, "model", "nlpd") - at(labels, "baseline", "nlpd")),
                *(f"{at(labels, of, 'mae').mean():.3f}" for of in ("model", "baseline")),
                f"{at(labels, 'model', 'r').mean():.3f}",
            ]
            for labels in POINTS
        ],
    )


if __name__ == "__main__":
    main()
