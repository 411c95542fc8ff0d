"""A job and its fitted model, from which quotes and predictions are read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gpal.gp.arrays import Ints
from gpal.gp.inputs import Inputs
from gpal.languages import primary
from gpal.learning.estimating import quote as engine
from gpal.learning.estimating.costs import Costs
from gpal.learning.estimating.marginals import Marginals
from gpal.learning.estimating.novelty import novelty
from gpal.learning.estimating.shares import TeamShares, shares_so_far, with_assigned
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.priors import Prior
from gpal.learning.models.translators import people_of
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import ANYONE
from gpal.progress import Progress, silent
from gpal.service.estimating import datasets
from gpal.service.estimating.forecast import Forecaster, JobSample
from gpal.service.estimating.quotes import breakdown, caveats
from gpal.service.estimating.quotes.job_to_quote import JobToQuote
from gpal.service.estimating.quotes.results import Quote
from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.service.projects.bands import NAMES, NO_MT, REPEATS

#: A quick quote is computed from at most so many segments, which adds about 0.5% of error.
SAMPLE_SEGMENTS = 5000


@dataclass(frozen=True)
class Quoter:
    """A job, the model that predicts it, and the dataset that the model learned from."""

    job: JobToQuote
    model: FittedModel
    dataset: datasets.Dataset
    team: Sequence[str]
    forecaster: Forecaster
    seed: int

    def quick_quote(self) -> Quote:
        """Return the quote with no documents, from a sample if the job is large."""
        rows = capped_sample(len(self.job.sentences), SAMPLE_SEGMENTS, self.seed)
        return self._quote(rows, [], silent)[0]

    def full_quote(self, progress: Progress = silent) -> tuple[Quote, SegmentTimes]:
        job, rows = self.job, np.arange(len(self.job.sentences))
        quote, marginals = self._quote(rows, breakdown.documents(job), progress)
        return quote, breakdown.segment_times(job, self.model.gp.warp, marginals, job.filled)

    def predict(self, progress: Progress = silent) -> SegmentTimes:
        """Return each row's time as MT: the chosen team's, or else that of whom it names."""
        job, posterior = self.job, self.model.posterior
        named = None if self.team else job.named
        sentences = replace(job.sentences.take(job.filled), translator=named, order=job.orders)
        shares = {ANYONE: 1.0} if named and all(named) else self._shares()[0]

        def inputs(rows: Ints) -> Inputs:
            progress(0.3 + 0.6 * rows[0] / len(sentences), "Predicting each segment")
            return self.model.featuriser.transform(sentences.take(rows))

        mixed = engine.predict(posterior, inputs, len(sentences), shares)
        return breakdown.segment_times(job, self.model.gp.warp, mixed, np.arange(len(sentences)))

    def unlike(self) -> list[str]:
        """Return the ways in which the job differs from the labels, its languages first."""
        labelled = self.dataset.pool.sentences
        known = self.model.choice.source_lang, self.model.choice.target_lang
        languages = {
            f"The job's {side} language is {new}, but that of the timed work is {old}."
            for pair in self.job.languages
            for side, new, old in zip(("source", "target"), pair, known, strict=True)
            if new and old and primary(new) != primary(old)
        }
        return sorted(languages) + (
            novelty(labelled, self.job.sentences) if len(labelled) >= FIRST_FIT else []
        )

    @property
    def warnings(self) -> list[str]:
        warnings, prior = [*self.dataset.warnings, *self.job.warnings], self.model.choice.prior
        if isinstance(prior, Prior) and prior.has_seen(self.dataset.pool.sentences.source):
            warnings.append(
                "The prior was learned from some of the timed sentences. If the times are the "
                "same too, they count twice."
            )
        return warnings

    @property
    def synthetic(self) -> bool:
        """Whether any time that it rests on was made up, the prior's included."""
        prior = self.model.choice.prior_in_force
        return self.dataset.synthetic or bool(prior and prior.synthetic)

    def _shares(self) -> tuple[TeamShares, str]:
        """Return each person's share of the work, and the reason in words."""
        usual, why = self._usual_shares()
        if self.job.assigned:
            why = "People do the files that are assigned to them, and then share the rest."
        return with_assigned(usual, self.job.assigned), why

    def _usual_shares(self) -> tuple[TeamShares, str]:
        job, team, apart = self.job, self.team, people_of(self.model.gp)
        if team:
            alike = "" if apart or len(team) == 1 else " The model does not tell them apart."
            ignored = " The job's translator column is not used." * any(job.named)
            equal = dict.fromkeys(team, 1 / len(team))
            return equal, f"Each person takes an equal share of every document.{alike}{ignored}"
        if named := job.named_shares():
            why = "The people whom the job names share every document, as they share its rows."
            return named, why
        if not len(self.dataset.pool):
            return {ANYONE: 1.0}, "The work goes at a typical translator's pace."
        if not apart:
            return shares_so_far(
                self.model.posterior
            ), "The work goes at the pace of whoever was timed."
        why = "The people who were timed share every document, as they have shared the work so far."
        return shares_so_far(self.model.posterior), why

    def _quote(
        self, rows: Ints, documents: Sequence[tuple[str, Ints]], progress: Progress
    ) -> tuple[Quote, Marginals]:
        """Quote the job from these of its segments."""
        job, pool, (shares, split) = self.job, self.dataset.pool, self._shares()
        tokens, labels = job.sentences.tokens, Counter(pool.sentences.translator or ())
        sample = JobSample([job.segments[row] for row in rows], job.bands[rows])
        if len(rows) < len(tokens):
            by_band = np.bincount(job.bands, np.maximum(tokens, 1), len(NAMES)).astype(float)
            sample = sample._replace(job=(len(tokens), by_band))
        found, sampled, mix = self.forecaster.forecast(
            sample, shares, [rows for _, rows in documents], self.seed, progress
        )
        bands, costs = breakdown.bands(job, sampled, found), Costs(job.bands, sampled.by_band)
        people, correlations = breakdown.translators(found, shares, labels)
        has_people = bool(self.team or job.assigned or all(job.named) or people_of(self.model.gp))
        flat_rate = pool.seconds.sum() / pool.sentences.tokens.sum() if len(pool) else None
        flat = flat_rate and flat_rate * (costs.shares @ tokens)
        rests_on = caveats.rests_on(self.model, self.dataset, sum(c.times for c in costs.by_band))
        notes = caveats.notes(self.model, self.dataset, shares, flat and found.total.seconds / flat)
        expects_mt = self.forecaster.expects_mt and NO_MT in job.bands
        by_band_notes = caveats.band_shares(costs, expects_mt=expects_mt)
        quote = Quote(
            **found.total.summary(),
            name=job.name,
            files=list(dict.fromkeys(job.files)),
            source_lang=job.language(0, self.model.choice.source_lang),
            target_lang=job.language(1, self.model.choice.target_lang),
            condition=job.engine,
            expects_mt=expects_mt,
            scratch_rate=self.forecaster.conditions.scratch_pace,
            model=str(self.model.choice),
            quantiles=found.total.quantiles.tolist(),
            segments=len(tokens),
            tokens=tokens.sum(),
            words=sum(band.words for band in bands),
            repeated_words=sum(band.words for band in bands if band.name == NAMES[REPEATS]),
            bands=bands,
            skipped=job.skipped,
            untranslated=0,
            repeats=job.repeats,
            flat_rate=flat_rate,
            flat_seconds=flat,
            documents=breakdown.document_times(job, documents, found),
            translators=people if has_people else [],
            correlations=correlations if has_people else [],
            split=split,
            slowest=breakdown.slowest(job, self.model, found.segments) if documents else [],
            another_hour=breakdown.another_hour(found.estimate),
            labels=len(pool),
            synthetic=self.synthetic,
            unlike=self.unlike(),
            rests_on=rests_on,
            flagged_seconds=sum(self.dataset.left_out),
            notes=[rests_on, *job.notes, *mix, *by_band_notes, *notes],
            warnings=self.warnings,
        )
        return quote, found.segments
