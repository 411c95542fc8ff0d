"""The string kernel on a device, beside the compiled one: python -m benchmarks.string_device cuda

The strings are stretches of 100 characters of the sample project's model-written text.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch

import gpal
from gpal.devices import on_device
from gpal.gp.compiled.nodes import THREADS
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs, Subsequence
from gpal.gp.parameters import Parameter
from gpal.gp.structures import Structure

LENGTH, ORDER = 100, 5
TEXT = (Path(gpal.__file__).parent / "service/files/sample/sample.tsv").read_text("utf-8")


def strings(count, soft):
    rng = np.random.default_rng(0)
    texts = [TEXT[start : start + LENGTH] for start in rng.permutation(len(TEXT) - LENGTH)[:count]]
    if not soft:
        return Inputs.of(x=list(map(Structure.of, texts)))
    vectors = {letter: rng.normal(size=50) for letter in sorted(set(TEXT))}
    vectors = {letter: vector / np.linalg.norm(vector) for letter, vector in vectors.items()}
    senses = [[(letter,) for letter in text] for text in texts]
    return Inputs.of(x=[Structure.of([""] * LENGTH, None, each, vectors) for each in senses])


def measure(inputs, device, derive):
    """Return the best of three times, after one to warm up, and the result."""
    kernel = Subsequence("x", *map(Parameter.positive, (0.5, 0.8, np.ones(ORDER))))
    weights, times = np.ones((len(inputs),) * 2), []
    with on_device(device):
        for _ in range(4 if device else 1):
            start, pairs = time.perf_counter(), Pairs(inputs, inputs)
            if derive:
                found = np.hstack([slope for _, slope in kernel.gradient(pairs, weights)])
            else:
                found = kernel.matrix(pairs)
            times.append(time.perf_counter() - start)
    return min(times), found


def main(device):
    is_cuda = device.startswith("cuda")
    print(torch.cuda.get_device_name(device) if is_cuda else device, f"and {THREADS} threads")
    measure(strings(10, soft=False), None, derive=True)  # compiles
    print("Strings | Matching | Of | Device, s | Compiled, s | Ratio | Largest error | Peak, GB")
    for count, soft, derive in (
        *((1000, False, False), (1000, False, True), (3000, False, False)),
        *((1000, True, False), (1000, True, True)),
    ):
        inputs = strings(count if is_cuda else count // 10, soft)
        if is_cuda:
            torch.cuda.reset_peak_memory_stats(device)
        (ours, found), (theirs, expected) = (measure(inputs, d, derive) for d in (device, None))
        scale = np.abs(expected) if derive else np.sqrt(np.outer(*[expected.diagonal()] * 2))
        row = (
            *(len(inputs), "soft" if soft else "hard", "gradient" if derive else "matrix"),
            *(f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"),
            f"{np.abs((found - expected) / scale).max():.1e}",
            f"{torch.cuda.max_memory_allocated(device) / 1e9:.2f}" if is_cuda else "",
        )
        print(*row, sep=" | ", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
