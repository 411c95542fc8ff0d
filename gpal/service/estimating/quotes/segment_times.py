"""The predicted time of each row of a job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from gpal.errors import check_range
from gpal.formats import Cell
from gpal.service.estimating.quotes.results import Prediction, SlowSegment, Triage
from gpal.store.schema import Json

TIMES = ("median", "mean", "q10", "q90")
_COLUMNS = ["file", "id", "document", "source", "mt", "tokens", *TIMES]
_PART_ROWS = 5000


@dataclass(frozen=True)
class SegmentTimes:
    """A table with a row for each input row, which gives its distribution without the model.

    Besides `_COLUMNS` it has the source's `words`, and the `centre` and `spread` of the warped
    rate, which is normal. `warp` lists `rates` and their `warped` values. An empty cell is None.
    The times include the `share` of the row's `band`.
    """

    frame: pd.DataFrame
    warp: Json

    def parts(self) -> Iterator[Json]:
        """Yield the pieces that a job saves."""
        yield self.warp
        for start in range(0, len(self.frame), _PART_ROWS):
            yield self.frame[start : start + _PART_ROWS].to_dict("list")

    @classmethod
    def from_parts(cls, parts: Sequence[Json]) -> Self:
        warp, *blocks = parts
        return cls(pd.concat(pd.DataFrame(block, dtype=object) for block in blocks), warp)

    def predictions(self) -> list[Prediction]:
        return list(map(Prediction.model_validate, self.frame.to_dict("records")))

    def table(self, *, synthetic: bool) -> tuple[list[str], list[list[Cell]]]:
        """Return the headers and rows to write out."""
        is_banded = (self.frame["share"].dropna() != 1).any()
        columns = [*_COLUMNS, *["band", "share"] * bool(is_banded)]
        table = self.frame[columns].assign(**{"timing": "synthetic"} if synthetic else {})
        return list(table.columns), table.to_numpy().tolist()

    def triage(self, scratch_rate: float, limit: int | None = None) -> Triage:
        """Return the segments that are probably slower than `scratch_rate` source words an hour."""
        check_scratch_rate(scratch_rate)
        numbers = self.frame[["words", "tokens", "centre", "spread", "mean"]]
        words, tokens, centre, spread, mean = numbers.to_numpy(float).T
        scratch = 3600 * words / scratch_rate
        share = self.frame["share"].to_numpy(float)
        rates = scratch / (share * np.maximum(tokens, 1))
        warped = np.interp(rates, self.warp["rates"], self.warp["warped"])
        probability = ndtr((centre - warped) / spread)
        # A segment with no words, a number say, would seem to take no time from scratch.
        slower = (probability > 0.5) & (words > 0) & (self.frame["mt"] != "").to_numpy()
        found = self.frame.assign(scratch_seconds=scratch, probability=probability)[slower]
        pairs = zip(mean[slower].tolist(), scratch[slower].tolist(), strict=True)
        saved = [round(round(editing, 1) - round(afresh, 1), 1) for editing, afresh in pairs]
        found = found.assign(seconds_saved=saved)
        likeliest = found.sort_values("probability", ascending=False, kind="stable")[:limit]
        return Triage(
            count=len(found),
            seconds_saved=round(sum(saved), 1),
            rows=list(map(SlowSegment.model_validate, likeliest.to_dict("records"))),
        )


def check_scratch_rate(scratch_rate: float | None) -> None:
    check_range(scratch_rate, "The words an hour from scratch", 1, 1_000_000)
