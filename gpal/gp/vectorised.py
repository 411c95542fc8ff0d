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
    left, right = _padded(a, keys[0], -1, device), _padded(b, keys[1], -2, device)
    table = torch.tensor(similarity, **floats) if similarity.size > 1 else None
    pair_weights = torch.tensor(weights, **floats)
    theta = torch.tensor([*coefficients, gap], **floats, requires_grad=derive)
    values, slopes = torch.zeros_like(pair_weights), []
    entries = _CPU_BATCH_ENTRIES if on_cpu else BATCH_ENTRIES
    for rows, columns, height, width in _batches(a, b, weights != 0, entries, device):
        s = _Padded(*(each[:height, rows, None] for each in left))
        t = _Padded(*(each[:width, columns].T.contiguous() for each in right))
        matches = s.keys == t.keys
        if table is not None:
            matches = _times(matches, table[s.senses, t.senses])
        with torch.set_grad_enabled(derive):
            k = _kernel(matches, theta[-1], theta[:-1])
            if derive:
                slopes += torch.autograd.grad(k @ pair_weights[rows, columns], theta)
        values[rows, columns] = k.detach()

    totals = sum((each.cpu().numpy() for each in slopes), np.zeros(len(theta)))
    return values.cpu().numpy().astype(np.float64), totals


def _kernel(matches: Tensor, gap: Tensor, coefficients: Tensor) -> Tensor:
    """Return k for each pair, from matches of shape (symbols of s, pairs, symbols of t).

    With the pairs in the middle, each side's product with D is one large matrix product.
    """
    height, _, width = matches.shape
    places = torch.arange(max(height, width), device=matches.device)
    decay = torch.triu(gap ** (places - places[:, None] - 1).clamp(min=0), 1)
    ending = _times(matches, coefficients[-1])
    for coefficient in coefficients[:-1].flip(0):
        before = (decay[:height, :height].T @ ending.view(height, -1)).view(-1, width)
        before = torch.addmm(coefficient.repeat(width), before, decay[:width, :width])
        ending = _times(matches, before.view(matches.shape))
    return ending.sum(dim=0).sum(dim=1)


def _times(matches: Tensor, values: Tensor) -> Tensor:
    """Return their product. A GPU selects by hard matches faster than it multiplies by them."""
    return matches * values if matches.is_floating_point() else values.where(matches, 0)


def _padded(pack: Pack, keys: Ints, padding: int, device: str) -> _Padded:
    """Return the strings at one length. `padding` is a key that matches nothing."""
    lengths = np.diff(pack.starts)
    is_symbol = np.arange(max(lengths.max(), 1)) < lengths[:, None]
    padded = np.full(is_symbol.shape, padding, np.int32), np.zeros(is_symbol.shape, np.intp)
    padded[0][is_symbol], padded[1][is_symbol] = keys, pack.senses
    return _Padded(*(torch.tensor(each.T.copy(), device=device) for each in padded))


def _batches(
    a: Pack, b: Pack, wanted: np.ndarray, entries: int, device: str
) -> Iterator[tuple[Tensor, Tensor, int, int]]:
    """Yield the rows and columns of some wanted pairs, and their longest string on each side.

    A batch has at most `entries` matches, or is one pair. Like lengths go together, to pad little.
    """
    pairs = torch.tensor(wanted, device=device).nonzero().T
    sides = (torch.tensor(np.diff(pack.starts).clip(1), device=device) for pack in (a, b))
    lengths = torch.stack([side[own] for side, own in zip(sides, pairs, strict=True)])
    order = lengths.amax(dim=0).argsort(descending=True, stable=True)
    pairs, lengths = pairs[:, order], lengths[:, order].cpu().numpy()
    start = 0
    while start < len(order):
        batch = slice(start, start + max(entries // int(lengths[:, start].max()) ** 2, 1))
        height, width = lengths[:, batch].max(axis=1)
        yield pairs[0, batch], pairs[1, batch], height, width
        start = batch.stop
