"""Quotes whose distribution is known."""

from datetime import date

import numpy as np

from gpal.learning.estimating.total import Total
from gpal.service.estimating.quotes.results import (
    AnotherHour,
    BandTime,
    DocumentTime,
    Quote,
    TranslatorTime,
)
from gpal.service.time_estimate import TimeEstimate

MONDAY = date(2027, 3, 1)
NAMES = "Ana", "Ben", "Cy"
SHARES = np.array([0.5, 0.3, 0.2])
MEDIAN_HOURS = np.array([15.0, 18.0, 7.0])
COMMON, OWN = 0.15, np.array([0.1, 0.15, 0.3])  # standard deviations of the log


def draw_hours(size=400_000):
    """Each person's hours, in a column: a level that all share, times a pace of their own."""
    normal = np.random.default_rng(0).standard_normal
    return MEDIAN_HOURS * np.exp(COMMON * normal((size, 1)) + OWN * normal((size, 3)))


def team_quote(**changes):
    """A quote of 20,003 words with the moments of `draw_hours`."""
    seconds = 3600 * draw_hours()
    whole = seconds.sum(axis=1)

    def total(draws):
        return Total.from_moments(draws.mean(), draws.var())

    bands = [("repeats", 3001, 0.3, 0.06), ("fuzzy", 2001, 0.7, 0.09), ("MT", 15_001, 1.0, 0.85)]
    fields = {
        **total(whole).summary(),
        "quantiles": total(whole).quantiles.tolist(),
        "name": "The rest of Tightwad",
        "files": ["=manual.xlf"],
        "model": "default",
        "segments": 1500,
        "tokens": 21_000,
        "words": 20_003,
        "bands": [
            BandTime(
                name=name,
                segments=500,
                words=words,
                share=share,
                learned=False,
                seconds=part * whole.mean(),
            )
            for name, words, share, part in bands
        ],
        "documents": [
            DocumentTime(
                name=f"Part {n}",
                segments=214,
                tokens=3000,
                words=2857,
                **total(whole / 7).summary(),
            )
            for n in range(7)
        ],
        "translators": [
            TranslatorTime(
                name=name,
                labels=50,
                share=share,
                alone=TimeEstimate(**total(own / share).summary()),
                **total(own).summary(),
            )
            for name, share, own in zip(NAMES, SHARES, seconds.T, strict=True)
        ],
        "correlations": np.corrcoef(np.log(seconds.T)).tolist(),
        "split": "Ana, Ben and Cy share it.",
        "another_hour": AnotherHour(narrowing=0, worthwhile=False, text=""),
        "labels": 150,
        "synthetic": False,
        "unlike": [],
        "notes": ["Ben is a newcomer."],
        "warnings": [],
        "untranslated": 0,
        "repeats": 0,
        "flat_rate": None,
        "flat_seconds": None,
    }
    return Quote(**fields | changes)
