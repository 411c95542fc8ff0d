"""The vectorised string kernel (Beck, §3.2): many pairs at once, as matrix products in PyTorch.

With S the matches between two strings' symbols, and D[i, j] = gap^(j - i - 1) for i < j, the
subsequences of length l that end at each two symbols weigh E_1 = S and E_l = S ∘ Dᵀ E_{l-1} D.
Their sum, weighted by a coefficient for each length, is taken by Horner's rule.

This module imports torch: import it only when a device is named.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch

from gpal.gp.arrays import Floats, Ints
from gpal.gp.structures import Pack

Tensor: TypeAlias = Any

#: The entries of S in one batch. A gradient keeps about three such arrays for each length.
BATCH_ENTRIES = 2**25
_CPU_BATCH_ENTRIES = 2**19  # so that a batch stays in the processor's cache


class _Padded(NamedTuple):
    """A pack's strings, of shape (symbols, strings)."""

    keys: Tensor
    senses: Tensor


def compare(
    a: Pack,
    b: Pack,
    similarity: Floats,
    keys: tuple[Ints, Ints],
    gap: float,
    coefficients: Floats,
    weights: Floats,
    derive: bool,
    device: str,
) -> tuple[Floats, Floats]:
    """Return k where the weights are not zero, and the totals of `compiled.strings.compare`."""
    on_cpu = torch.device(device).type == "cpu"
    floats = {"dtype": torch.float64 if on_cpu else torch.float32, "device": device}
    rows, columns = np.nonzero(weights)
    lengths = np.stack([np.diff(a.starts)[rows], np.diff(b.starts)[columns]])
    order = np.argsort(-lengths.max(axis=0), kind="stable")  # like with like, to pad little
    rows, columns, lengths = rows[order], columns[order], lengths[:, order].clip(1)

    left, right = _padded(a, keys[0], -1, device), _padded(b, keys[1], -2, device)
    table = torch.tensor(similarity, **floats) if similarity.size > 1 else None
    pairs = torch.tensor(np.stack([rows, columns]), device=device)
    pair_weights = torch.tensor(weights[rows, columns], **floats)
    theta = torch.tensor([*coefficients, gap], **floats, requires_grad=derive)
    found, slopes = torch.empty(len(rows), **floats), []
    for batch in _batches(lengths.max(axis=0), _CPU_BATCH_ENTRIES if on_cpu else BATCH_ENTRIES):
        height, width = lengths[:, batch].max(axis=1)
        s = _Padded(*(each[:height, pairs[0, batch], None] for each in left))
        t = _Padded(*(each[:width, pairs[1, batch]].T.contiguous() for each in right))
        matches = s.keys == t.keys
        if table is not None:
            matches = matches * table[s.senses, t.senses]
        with torch.set_grad_enabled(derive):
            k = _kernel(matches, theta[-1], theta[:-1])
            if derive:
                slopes += torch.autograd.grad(k @ pair_weights[batch], theta)
        found[batch] = k.detach()

    values = np.zeros(weights.shape)
    values[rows, columns] = found.cpu().numpy()
    return values, sum((each.cpu().numpy() for each in slopes), np.zeros(len(theta)))


def _kernel(matches: Tensor, gap: Tensor, coefficients: Tensor) -> Tensor:
    """Return k for each pair, from matches of shape (symbols of s, pairs, symbols of t).

    With the pairs in the middle, each side's product with D is one large matrix product.
    """
    height, _, width = matches.shape
    places = torch.arange(max(height, width), device=matches.device)
    decay = torch.triu(gap ** (places - places[:, None] - 1).clamp(min=0), 1)
    ending = matches * coefficients[-1]
    for coefficient in coefficients[:-1].flip(0):
        before = (decay[:height, :height].T @ ending.view(height, -1)).view(-1, width)
        before = torch.addmm(coefficient.repeat(width), before, decay[:width, :width])
        ending = matches * before.view(matches.shape)
    return ending.sum(dim=0).sum(dim=1)


def _padded(pack: Pack, keys: Ints, padding: int, device: str) -> _Padded:
    """Return the strings at one length. `padding` is a key that matches nothing."""
    lengths = np.diff(pack.starts)
    is_symbol = np.arange(max(lengths.max(), 1)) < lengths[:, None]
    padded = np.full(is_symbol.shape, padding, np.int32), np.zeros(is_symbol.shape, np.intp)
    padded[0][is_symbol], padded[1][is_symbol] = keys, pack.senses
    return _Padded(*(torch.tensor(each.T.copy(), device=device) for each in padded))


def _batches(lengths: Ints, entries: int) -> Iterator[slice]:
    """Yield runs of the pairs, which come longest first, with at most so many entries, or one."""
    start = 0
    while start < len(lengths):
        stop = start + max(entries // int(lengths[start]) ** 2, 1)
        yield slice(start, stop)
        start = stop
