"""One evaluation of the likelihood and its gradient: Matérn 5/2 with ARD, beside GPy.

Times are the least processor time of several calls, on one thread. The inputs are synthetic.
"""

import os
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_limits

from benchmarks import peers
from benchmarks.common import print_table
from gpal.gp.fitting import Objective, log_likelihood
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Matern52
from gpal.gp.linalg import cholesky, invert
from gpal.gp.model import GP, NOISE_FLOOR
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.warps import Identity

SIZES = 100, 500, 2000
FEATURES, VARIANCE, NOISE = 17, 1.0, 0.3
TARGET_SIZE, TARGET_RATIO, TARGET_MATRICES = 2000, 2, 6


def least_seconds(function, repeats, prepare=tuple):
    times = []
    for _ in range(repeats):
        arguments = prepare()
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def compare(size):
    """Seconds for gpal, GPy and LAPACK alone; then gpal's and GPy's peaks, in n × n matrices."""
    rng = np.random.default_rng(0)
    x, lengthscale = rng.normal(size=(size, FEATURES)), rng.uniform(2, 6, FEATURES)
    y = np.sin(x[:, 0]) + rng.normal(0, np.sqrt(NOISE), size)
    inputs, repeats = Inputs.of(x=x), 10_000 // size
    kernel = Matern52("x", Parameter.positive(VARIANCE), Parameter.positive(lengthscale))
    noise = ConstantNoise(Parameter.positive(NOISE - NOISE_FLOOR))
    gp = GP(kernel, noise, Identity(), Parameter.real(0, fixed=True))

    script = Path(__file__).with_name("gpy_likelihood.py")
    settings = {"variance": VARIANCE, "lengthscale": lengthscale, "noise": NOISE}
    peer = peers.run(script, x=x, y=y, repeats=repeats, **settings)
    value, gradient = log_likelihood(gp, Gram(inputs), y)
    assert_allclose(value, peer["value"], rtol=1e-6)
    assert_allclose(gradient[kernel.lengthscale], peer["gradient"], rtol=1e-4, atol=1e-6)

    tracemalloc.start()
    objective = Objective(gp, inputs, y)
    objective(objective.start)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    ours = least_seconds(lambda: objective(objective.start), repeats)
    covariance = kernel(inputs, inputs) + NOISE * np.eye(size)
    floor = least_seconds(lambda k: invert(cholesky(k)), repeats, lambda: [covariance.copy()])
    return ours, peer["seconds"], floor, peak / covariance.nbytes, peer["peak"] / covariance.nbytes


def main():
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # for the peer's process
    with threadpool_limits(1):
        results = {size: compare(size) for size in SIZES}
    headers = ["Labels", "gpal, ms", "GPy, ms", "`potrf` + `potri`, ms", "GPy / gpal"]
    print_table(
        [*headers, "gpal's peak, n×n", "GPy's peak, n×n"],
        [
            [size, *(f"{x:.1f}" for x in (1e3 * ours, 1e3 * gpy, 1e3 * floor, gpy / ours, *peaks))]
            for size, (ours, gpy, floor, *peaks) in results.items()
        ],
    )
    ours, gpy, _, peak, _ = results[TARGET_SIZE]
    if gpy / ours < TARGET_RATIO or peak >= TARGET_MATRICES:
        sys.exit(f"Missed: {TARGET_RATIO} times GPy's speed in under {TARGET_MATRICES} matrices.")


if __name__ == "__main__":
    main()
