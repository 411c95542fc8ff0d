"""What each translator adds to the function that they all share. See docs/research/model.md."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.kernels import Coregional, Kernel, Linear, Product, Sum
from gpal.gp.model import GP
from gpal.gp.parameters import Parameter, parameters, with_values
from gpal.gp.tasks import TaskNoise, Tasks
from gpal.learning.models.columns import FEATURES, TRANSLATOR
from gpal.learning.sentences import ANYONE

USUAL_RANK = 1
#: Beyond so many, the people with the fewest labels stay newcomers.
MAX_PEOPLE = 200


@dataclass(frozen=True)
class TeamKernel(Sum):
    """shared(x, x′) + offset[p, p′] + B[p, p′] · deviation(x, x′), for people p and p′."""

    @property
    def shared(self) -> Kernel:
        return self.terms[0]

    @property
    def personal(self) -> Kernel:
        return Sum(self.terms[1:])

    @property
    def icm(self) -> tuple[Coregional, Linear]:
        """B and the deviation."""
        product = self.terms[2]
        assert isinstance(product, Product)
        between, deviation = product.factors
        assert isinstance(between, Coregional) and isinstance(deviation, Linear)
        return between, deviation


def team_among(names: Iterable[str]) -> list[str]:
    """Return the people to tell apart, given each label's name: nobody, if there is only one."""
    counts = Counter(name for name in names if name != ANYONE)
    return sorted(name for name, _ in counts.most_common(MAX_PEOPLE)) if len(counts) > 1 else []


def people_of(gp: GP) -> tuple[str, ...]:
    """Return the translators who have parameters of their own."""
    return gp.noise.tasks.names if isinstance(gp.noise, TaskNoise) else ()


def shared_part(gp: GP) -> GP:
    if isinstance(gp.kernel, TeamKernel) and isinstance(gp.noise, TaskNoise):
        return replace(gp, kernel=gp.kernel.shared, noise=gp.noise.noise)
    return gp


def with_people(gp: GP, people: Sequence[str], width: int, rank: int | None = None) -> GP:
    """Return `gp` with effects for exactly these people, keeping any that it had learned."""
    shared = shared_part(gp)
    if not people:
        return shared
    tasks, ones = Tasks(TRANSLATOR, people), np.ones(len(people))
    # Variances are of the log rate: people differ by about 30% in speed, and by less in what they
    # find hard. B's diagonal is about one, so the deviation's variance pools everyone's evidence.
    offsets = Coregional(tasks, _loadings(people, 0), Parameter.log_normal(0.08))
    between = Coregional(
        tasks,
        _loadings(people, USUAL_RANK if rank is None else rank),
        Parameter.log_normal(ones / 2, width=0.5),
    )
    deviation = Linear(FEATURES, Parameter.log_normal(0.02 / width))
    team = replace(
        shared,
        kernel=TeamKernel((shared.kernel, offsets, Product((between, deviation)))),
        noise=TaskNoise(shared.noise, tasks, Parameter.log_normal(ones, width=0.3)),
    )
    return _carried_over(gp, team) if people_of(gp) else team


def _loadings(people: Sequence[str], rank: int) -> Parameter:
    """Return loadings that start at random, seeded by name: at zero the gradient is zero too."""
    width = math.sqrt(0.5 / max(rank, 1))
    start = [np.random.default_rng(crc32(name.encode())).normal(size=rank) for name in people]
    return Parameter.normal(np.zeros((len(people), rank)), width).at(np.array(start) * width / 2)


def _carried_over(old: GP, new: GP) -> GP:
    """Return `new` with `old`'s values. The people's parameters are matched row by row, by name."""
    places = Tasks(TRANSLATOR, people_of(old)).places(people_of(new))
    stays = places < len(people_of(old))
    before, shared = parameters(old), set(parameters(shared_part(new)).values())
    values: dict[Parameter, Floats] = {}
    for path, parameter in parameters(new).items():
        value = before[path].value
        if value.ndim and parameter not in shared:
            known, value = value[places[stays]], parameter.value.copy()
            value[stays] = known
        values[parameter] = value
    return with_values(new, values)
