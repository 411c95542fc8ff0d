"""The live loop beside random labels: python -m benchmarks.live_ratings [REPEATS] [POOL…]

A replay's claims include the evaluation sample, so only three in four are the model's picks. The
final model, as an export has it, is scored on a third of the file that the project never saw.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.common import DATA, mean_and_error, print_table
from benchmarks.means import POOLS
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.ratings import ClassPredictive, column_spans, label_matrix
from gpal.learning.sentences import Sentences
from gpal.service import Database, projects
from gpal.service.editing import claims, edits
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.service.lab.replay import create_simulation
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.rating_model import rating_model
from gpal.service.trainer.reporting.reports import Reports
from gpal.targets import RatingTask, Target
from gpal.text.tokens import count_tokens

CLAIMS = (140, 170, 200)
MOST_ROWS = 3000


def score(model, inputs, labels):
    """The accuracy, or the mean r of the scales."""
    found = zip(model.by_target(model.predict(inputs)), column_spans(model.targets), strict=True)
    return np.mean(
        [
            each.accuracy(labels[:, span])
            if isinstance(each, ClassPredictive)
            else np.corrcoef(each.median(), labels[:, span.start])[0, 1]
            for each, span in found
        ]
    )


def repeat(db, name, seed):
    """Return the live scores after each of `CLAIMS`, and then that of 200 random labels."""
    path, texts, targets, choice = POOLS[name]
    targets, rng = list(map(Target.parse, targets)), np.random.default_rng(seed)
    table = pd.read_csv(DATA / f"{path}.tsv", sep="\t", keep_default_na=False)
    table = table[[*texts, *(target.name for target in targets)]].drop_duplicates(texts[0])
    table = table.sample(min(len(table), MOST_ROWS), random_state=seed)
    first, second = [*(table[text].tolist() for text in texts), [""] * len(table)][:2]
    sentences = Sentences(first, second, table[texts[-1]].map(count_tokens).to_numpy())
    labels = label_matrix(targets, table.to_dict("records"))
    test, pool = np.split(np.arange(len(table)), [len(table) // 3])
    ratings = table.set_index(texts[0])[[target.name for target in targets]].to_dict("index")

    upload = Upload("pool.tsv", table.iloc[pool].to_csv(sep="\t", index=False).encode())
    (file,) = FileRequest(files=[upload], task=RatingTask(texts, tuple(targets))).read()
    project = create_simulation(db, f"{name} {seed}", file, seed=seed)
    projects.set_model(db, project, ModelChoice(choice))
    project, trainer = projects.get_project(db, project.slug), ProjectTrainer(db, project.id)
    for claim in range(1, CLAIMS[-1] + 1):
        trainer.step()
        work = claims.hand_out(db, project, "Rater")
        edits.submit(db, work.claim, edits.Visit(id="x", ratings=ratings[work.texts[0]], seconds=1))
        if claim in CLAIMS:
            model = rating_model(db, project)
            inputs = model.featuriser.transform(sentences)
            yield score(model, inputs.take(test), labels[test])
    samples = (rng.choice(pool, CLAIMS[-1], replace=False) for _ in range(3))
    models = (model.refit(inputs.take(rows), labels[rows]) for rows in samples)
    yield np.mean([score(each, inputs.take(test), labels[test]) for each in models])


def main(repeats=4, *names):
    rows = []
    without_reports = patch.object(Reports, "refresh", return_value={})  # they change no pick
    with TemporaryDirectory() as folder, without_reports:
        db = Database(str(Path(folder) / "gpal.sqlite"))
        for name in names or ("headlines", "questions"):
            scores = np.array([list(repeat(db, name, seed)) for seed in range(int(repeats))])
            leads = map(mean_and_error, (scores[:, :-1] - scores[:, -1:]).T)
            rows.append([name, f"{scores[:, -1].mean():.3f}", *leads])
    print_table(["Pool", "200 random labels", *(f"Lead at {n} claims" for n in CLAIMS)], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
