"""One stored model's predictions, for its points on the live curves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from gpal.gp.fitting import AnyGP
from gpal.gp.multitask import MultiTaskPosterior
from gpal.gp.posterior import Posterior
from gpal.gp.predictive import Predictive
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.label_cache import CachedLabel

Predictor: TypeAlias = Posterior | MultiTaskPosterior


@dataclass
class CurvePredictions:
    """A model's predictions after each of `sizes` labels, for the evaluation labels so far.

    They are kept by the label's id: its segment, translator and order never change.
    """

    sizes: list[int]
    #: A past model's, kept so that one more evaluation label needs no new factorisation.
    posterior: tuple[Predictor, InputCache] | None = None
    _columns: dict[int, int] = field(default_factory=dict)
    _gp: AnyGP | None = None
    _predictive: Predictive | None = None  # (sizes, labels), or (sizes, columns, labels)

    def missing(self, labels: Sequence[CachedLabel]) -> list[CachedLabel]:
        return [label for label in labels if label.id not in self._columns]

    def add(self, labels: Sequence[CachedLabel], posterior: Predictor, cache: InputCache) -> None:
        inputs = label_cache.inputs(labels, cache)
        new, old = posterior.predict_prefixes(inputs, self.sizes), self._predictive
        if old is not None:
            new = replace(
                new,
                latent_mean=np.concatenate([old.latent_mean, new.latent_mean], axis=-1),
                latent_variance=np.concatenate([old.latent_variance, new.latent_variance], axis=-1),
                noise=np.concatenate([old.noise, new.noise], axis=-1),
            )
        self._gp, self._predictive = posterior.gp, new
        self._columns |= {label.id: k for k, label in enumerate(labels, len(self._columns))}

    def points(
        self, sizes: Sequence[int], labels: Sequence[CachedLabel]
    ) -> tuple[AnyGP, Predictive]:
        """Return the model, and its predictions of these labels after each of `sizes`."""
        assert self._gp and self._predictive
        taken = self._predictive.take([self._columns[label.id] for label in labels])
        return self._gp, taken.point([self.sizes.index(size) for size in sizes])
