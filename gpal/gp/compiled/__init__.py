"""The inner loops of the kernels on strings and trees. Importing one needs numba.

Every loop compares the structures of two packs. It takes the second pack's in `columns`, skips
the pairs whose weight is zero, writes the others' kernel to `values`, and returns sums over them
from which Σ weights ∘ ∂K/∂θ follows. Those sums mean nothing unless it is asked to `derive`.
"""
