"""Times modAL's query and teach at fixed hyperparameters. Run by `benchmarks.peers`."""

import json
import sys
import time
import warnings

import numpy as np
from modAL.disagreement import max_std_sampling
from modAL.models import ActiveLearner
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

warnings.simplefilter("ignore", FutureWarning)  # of modAL's calls to scikit-learn
data = np.load(sys.argv[1])
pool, answers = data["pool"], np.log(data["answers"])
kernel = 0.3 * Matern(np.sqrt(pool.shape[1]), nu=2.5)
learner = ActiveLearner(
    GaussianProcessRegressor(kernel, alpha=0.3, optimizer=None),
    max_std_sampling,
    X_training=data["X"],
    y_training=np.log(data["y"]),
)
seconds = []
for _ in range(data["steps"]):
    start = time.perf_counter()
    rows, _ = learner.query(pool)
    learner.teach(pool[rows], answers[rows])
    seconds.append(time.perf_counter() - start)
    pool, answers = np.delete(pool, rows, axis=0), np.delete(answers, rows)
print(json.dumps(seconds))
