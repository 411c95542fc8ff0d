"""What a quote says. Saved quotes hold these fields by name, so a new one needs a default."""

from pydantic import BaseModel, Field, computed_field

from gpal.conditions import SCRATCH
from gpal.service.projects.bands import MT, NAMES, NO_MT
from gpal.service.time_estimate import TimeEstimate
from gpal.service.unmatched import Unmatched


class DocumentTime(TimeEstimate, frozen=True):
    name: str
    segments: int
    tokens: int
    words: int  # of the source
    band_words: dict[str, int] = Field(default={})


class TranslatorTime(TimeEstimate, frozen=True):
    """The time for one person's `share` of the tokens, and `alone` if they did the whole job."""

    name: str
    labels: int  # none for a newcomer
    share: float
    alone: TimeEstimate


class BandTime(BaseModel, frozen=True):
    """A band's segments, which take `share` of the time that they would as MT."""

    name: str  # repeats, 100%, fuzzy, MT or no MT
    segments: int
    words: int
    share: float
    learned: bool  # from the team's times; otherwise the share is the stated one
    seconds: float


class AnotherHour(BaseModel, frozen=True):
    """What another hour of labelling would do. `narrowing` is a share of the interval's width."""

    narrowing: float
    worthwhile: bool
    text: str


class ExplainedSegment(BaseModel, frozen=True):
    """A segment's `median` seconds, beside the `usual` seconds for its length in this job."""

    id: str
    source: str
    mt: str
    median: float
    usual: float
    unmatched: Unmatched


class Caveats(BaseModel, frozen=True):
    """What the times rest on. `unlike` says how the job differs from the `labels`."""

    labels: int
    rests_on: str = ""  # the labels and the prior, in words; it is the first of the `notes`
    flagged_seconds: float = 0.0  # of the times that it did not learn from
    synthetic: bool
    unlike: list[str]
    notes: list[str]
    warnings: list[str]  # from reading the files and the stored model


class Quote(Caveats, TimeEstimate, frozen=True):
    """A job's total time, and its parts."""

    name: str  # which may hold the project's, and is not for the client
    files: list[str] = []
    source_lang: str | None = None  # if it is known, and the same in all the files
    target_lang: str | None = None
    model: str
    quantiles: list[float]  # of the total, at `learning.estimating.total.SCORES`
    segments: int
    tokens: int
    words: int  # of the source, repeats included
    repeated_words: int = 0  # those of the band "repeats"
    bands: list[BandTime] = []  # those with segments; they add up to `words` and `seconds`
    condition: str | None = None  # the engine, or scratch, if the quote is for one
    expects_mt: bool = False  # its band "no MT" is quoted as post-editing
    scratch_rate: float | None = None  # source words an hour from scratch, if measured
    skipped: int = 0  # rows of its files that are no work: locked, approved or empty
    untranslated: int = 0  # rows with no MT, which only old quotes left out
    repeats: int  # the overlap's, which are left out
    flat_rate: float | None  # the labels' seconds per token, if there are any
    flat_seconds: float | None  # the job at that rate
    documents: list[DocumentTime]  # empty in a quick quote
    translators: list[TranslatorTime]  # empty if nobody is named
    #: Between the logs of the `translators`' times, which are jointly normal.
    correlations: list[list[float]] = []
    split: str  # how the work is shared, in words
    another_hour: AnotherHour
    slowest: list[ExplainedSegment] = []  # for their length, if the model aligns source and MT

    @property
    def is_from_scratch(self) -> bool:
        """Whether nothing in it is post-edited."""
        has_mt = any(band.name == NAMES[MT] for band in self.bands)
        return self.condition == SCRATCH or (self.lacks_mt and not (has_mt or self.expects_mt))

    @property
    def flat_words_per_hour(self) -> int | None:
        return round(3600 * self.words / self.flat_seconds) if self.flat_seconds else None

    @property
    def lacks_mt(self) -> bool:
        return any(band.name == NAMES[NO_MT] for band in self.bands)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def service(self) -> str:
        """What the work is called."""
        if self.is_from_scratch:
            return "Translation"
        is_mixed = self.lacks_mt and not self.expects_mt
        return "Post-editing and translation" if is_mixed else "Post-editing"


class Prediction(BaseModel, frozen=True):
    """One input row's seconds, or null if it has nothing to post-edit."""

    file: str
    id: str | None
    median: float | None
    mean: float | None
    q10: float | None
    q90: float | None


class Predictions(Caveats, frozen=True):
    rows: list[Prediction]


class SlowSegment(BaseModel, frozen=True):
    """A segment whose post-editing takes longer than `scratch_seconds` with this `probability`."""

    file: str
    id: str
    document: str | None
    source: str
    mt: str
    median: float
    mean: float
    scratch_seconds: float
    seconds_saved: float  # `mean` less `scratch_seconds`, each to a tenth of a second
    probability: float


class Triage(BaseModel, frozen=True):
    """The segments that are probably quicker to translate from scratch, the likeliest first."""

    count: int  # of them all, where `rows` has only the first
    seconds_saved: float  # the sum of them all
    rows: list[SlowSegment]
