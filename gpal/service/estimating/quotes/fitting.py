"""Fitting the model that a quote rests on."""

from dataclasses import replace

import numpy as np

from gpal.errors import InputError, UnreadableModelError
from gpal.learning.models.catalogue import FIRST_FIT, MAX_TRAINING_LABELS
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.sentences import Sentences
from gpal.progress import Progress
from gpal.service.estimating import stored
from gpal.service.estimating.datasets import Dataset
from gpal.service.estimating.quotes.job_to_quote import JobToQuote
from gpal.store.database import Database
from gpal.store.schema import Project

#: With fewer labelled sentences, the feature statistics are taken from the job as well.
_OWN_POOL = 200


def trainers_model(
    db: Database, project: Project, choice: ModelChoice, dataset: Dataset
) -> tuple[FittedModel | None, Dataset]:
    """Return the trainer's last model if it is the chosen one, and the dataset with any warning."""
    try:
        for row, model in stored.load(db, project)[-1:]:
            is_chosen = model.choice == dataset.with_languages(choice)
            if is_chosen and row.fitted_on and model.featuriser.suits(choice):
                return model, dataset
    except UnreadableModelError as error:
        return None, _warned(dataset, str(error))
    return None, dataset


def fit(
    dataset: Dataset,
    choice: ModelChoice,
    job: JobToQuote,
    start: FittedModel | None,
    seed: int,
    progress: Progress,
) -> tuple[FittedModel, Dataset]:
    """Return a model that can predict the job, and the labels that it learned from."""
    dataset = dataset.capped(MAX_TRAINING_LABELS)
    choice = dataset.with_languages(choice)
    if len(dataset.pool) < FIRST_FIT and choice.prior_in_force is None:
        raise InputError(
            f"The model {choice} has no prior, so a quote needs at least {FIRST_FIT} usable times, "
            f"and there are {len(dataset.pool)}. About a hundred give a useful interval."
        )
    sentences = dataset.pool.sentences
    # Filled in with their means, features that the whole job lacks would feign certainty.
    if choice.reads_given and (lacking := sentences.given.keys() - job.sentences.given):
        given = {name: c for name, c in sentences.given.items() if name not in lacking}
        if not given and choice.features == "given":
            raise InputError(
                f"The model {choice} needs the feat_* columns that it learns from, and "
                f"{job.name} has none of them. Add them, or choose the features 'text' or 'quest'."
            )
        unused = f"{len(lacking):,} of the labels' feat_* columns"
        warning = f"The job lacks {unused}, which are not used."
        if choice.features_for(has_given=bool(given)) == "quest":
            warning += " The QuEst features are computed from the text instead."
        dataset = _warned(dataset, warning)
        sentences, start = replace(sentences, given=given), None
    if start is None:
        pool = sentences if len(set(sentences.groups)) >= _OWN_POOL else _joined(sentences, job)
        start = FittedModel.untrained(choice, Featuriser.for_model(choice, pool, progress))
    featuriser, rates = start.featuriser, dataset.pool.rates
    if featuriser.text_views:
        featuriser.text_views.check(job.sentences, job.name)
    inputs = featuriser.transform(sentences, progress)
    if len(rates) < FIRST_FIT:
        return start.given(inputs, rates).with_team(), dataset
    return start.refit(inputs, rates, seed=seed), dataset


def _joined(labelled: Sentences, job: JobToQuote) -> Sentences:
    """Return the labelled sentences and then the job's, with the columns that the first have."""
    text = job.sentences
    return Sentences(
        [*labelled.source, *text.source],
        [*labelled.mt, *text.mt],
        np.append(labelled.tokens, text.tokens),
        {
            name: np.append(own, text.given.get(name, np.full(len(text), np.nan)))
            for name, own in labelled.given.items()
        },
        trees={
            side: [*own, *text.trees.get(side, [None] * len(text))]
            for side, own in labelled.trees.items()
        }
        if len(labelled)
        else text.trees,
    )


def _warned(dataset: Dataset, warning: str) -> Dataset:
    return replace(dataset, warnings=[*dataset.warnings, warning])
