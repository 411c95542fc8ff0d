"""GPy's side of `likelihood_speed`, which runs it in the peers' environment."""

import json
import sys
import time
import tracemalloc

import GPy
import numpy as np

data = np.load(sys.argv[1])
x, lengthscale = data["x"], data["lengthscale"]
kernel = GPy.kern.Matern52(x.shape[1], data["variance"], lengthscale, ARD=True)
model = GPy.models.GPRegression(x, data["y"][:, None], kernel, noise_var=data["noise"])
raw = model.optimizer_array.copy()


def seconds():
    start = time.process_time()
    model._objective_grads(raw)  # what its optimisers call at each step
    return time.process_time() - start


best = min(seconds() for _ in range(data["repeats"]))
tracemalloc.start()
seconds()
result = {
    "seconds": best,
    "peak": tracemalloc.get_traced_memory()[1],
    "value": float(model.log_likelihood()),
    "gradient": kernel.lengthscale.gradient.tolist(),
}
print(json.dumps(result))
