"""The few matrix operations that cost anything."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.linalg import lapack

from gpal.gp.arrays import Floats

_FEW_ROWS = 16
# BLAS is over a hundred times faster per product than a sparse multiplication.
_DENSE_SHARE = 1 / 150


def cholesky(matrix: Floats) -> Floats:
    """The lower factor L of a symmetric matrix, from its lower triangle. It may be overwritten."""
    # The transpose of a row-major array is column-major, so LAPACK works in place.
    upper, info = lapack.dpotrf(matrix.T, lower=False, overwrite_a=True)
    if info:
        raise np.linalg.LinAlgError(f"The covariance is not positive definite at row {info}.")
    factor: Floats = upper.T
    return factor


def solve_lower(factor: Floats, right: Floats, *, transposed: bool = False) -> Floats:
    """L⁻¹ right, or L⁻ᵀ right. `factor` may have spare columns after the n-th."""
    if right.size == 0:
        return np.zeros(right.shape)
    solution: Floats
    if len(factor) == 1:  # as for each new label; LAPACK would visit the columns one by one
        solution = right / factor[0, 0]
    else:
        solution = lapack.dtrtrs(factor.T, right, lower=False, trans=int(not transposed))[0]
    return solution


def invert(factor: Floats) -> Floats:
    """The lower triangle of (L Lᵀ)⁻¹, overwriting the factor."""
    triangle: Floats = lapack.dpotri(factor.T, lower=False, overwrite_c=True)[0].T
    return triangle


def inner_products(a: Any, b: Any) -> Floats:
    """a bᵀ as a new dense array, for two dense or two CSR matrices."""
    products: Floats
    if isinstance(a, np.ndarray):
        products = a @ b.T
    elif min(a.shape[0], b.shape[0]) > _FEW_ROWS:
        products = _split_products(a, b)
    elif a.shape[0] <= b.shape[0]:
        products = _row_products(a, b)
    else:
        products = np.ascontiguousarray(_row_products(b, a).T)
    return products


def indexed_products(a: Any, b: Any) -> Floats:
    """a bᵀ for a CSR and a CSC matrix. Each row of `a` visits only the columns that it fills."""
    rows = (slice(*ends) for ends in pairwise(a.indptr))
    return np.array([b[:, a.indices[row]] @ a.data[row] for row in rows])


def _row_products(few: Any, many: Any) -> Floats:
    """Return the products by one pass over `many` for each row of `few`, with no transposition."""
    products = np.empty((few.shape[0], many.shape[0]))
    dense = np.zeros(few.shape[1])
    for row in range(few.shape[0]):
        entries = slice(few.indptr[row], few.indptr[row + 1])
        dense[few.indices[entries]] = few.data[entries]
        products[row] = many @ dense
        dense[few.indices[entries]] = 0.0
    return products


def _split_products(a: Any, b: Any) -> Floats:
    """Return the products, with the commonest n-grams' columns, most of the work, made dense."""
    share_a, share_b = (np.bincount(x.indices, minlength=x.shape[1]) / x.shape[0] for x in (a, b))
    share = share_a * share_b  # of the pairs of rows that meet in each column
    common = np.flatnonzero(share > _DENSE_SHARE)
    rare = np.flatnonzero((share > 0) & (share <= _DENSE_SHARE))
    products: Floats = (a[:, rare] @ b[:, rare].T).toarray()
    products += a[:, common].toarray() @ b[:, common].toarray().T
    return products
