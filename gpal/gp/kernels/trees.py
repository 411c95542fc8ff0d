"""Tree kernels (Beck, §3.3; Moschitti, 2006; Croce, Moschitti and Basili, 2011)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.kernels.structural import Loop, Structural
from gpal.gp.parameters import Gradient, Parameter
from gpal.gp.structures import Pack, symbol


@dataclass(frozen=True)
class SubsetTree(Structural):
    """Counts the fragments that keep all of a node's children or none (SSTK).

    A fragment weighs `decay` for each node that it expands, and `alpha` for each that it does not.
    At an `alpha` of zero only whole subtrees count: the subtree kernel. Nodes labelled by one of
    `symbols` have a decay and an alpha of their own (SASSTK).
    """

    decay: Parameter  # λ: one for each of `symbols`, then one for all others
    alpha: Parameter  # likewise
    symbols: tuple[str, ...] = ()
    leaves: bool = False  # whether a leaf by itself is a fragment, as it is in KeLP

    def loop(self, a: Pack, b: Pack, similarity: Floats) -> Loop:
        from gpal.gp.compiled import nodes, subset_trees

        links = [nodes.link(side.arities) for side in (a, b)]
        keys = nodes.numbered(
            subset_trees.productions(a.labels, a.arities, *links[0]),
            subset_trees.productions(b.labels, b.arities, *links[1]),
        )
        groups = np.full(len(a.labels), len(self.symbols))
        for group, label in enumerate(self.symbols):
            groups[a.labels == symbol(label)] = group
        if not self.leaves:
            groups[a.arities == 0] = nodes.NONE
        return partial(
            subset_trees.compare,
            subset_trees.Forest(a.starts, keys[0], *links[0]),
            subset_trees.Forest(b.starts, keys[1], *links[1]),
            groups,
            self.decay.value.reshape(len(self.symbols) + 1),
            self.alpha.value.reshape(len(self.symbols) + 1),
        )

    def slopes(self, totals: Floats) -> Gradient:
        yield self.decay, totals[0].reshape(self.decay.value.shape)
        yield self.alpha, totals[1].reshape(self.alpha.value.shape)


@dataclass(frozen=True)
class PartialTree(Structural):
    """Counts the fragments that keep any subsequence of a node's children (PTK).

    On trees whose words have senses it is the smoothed kernel (SPTK), and with senses of a head
    and a modifier the compositionally smoothed one (CSPTK).
    """

    gap: Parameter  # λ, for each child skipped, and twice for each end of a fragment
    depth: Parameter  # μ, for each node
    leaf_weight: float = 1.0  # of a match between two leaves: KeLP's terminal factor

    def loop(self, a: Pack, b: Pack, similarity: Floats) -> Loop:
        from gpal.gp.compiled import nodes, partial_trees

        keys = nodes.numbered(a.labels, b.labels)
        decays = float(self.gap.value), float(self.depth.value), float(self.leaf_weight)
        return partial(partial_trees.compare, a, b, similarity, keys, *decays)

    def slopes(self, totals: Floats) -> Gradient:
        yield self.gap, float(totals[0])
        yield self.depth, float(totals[1])
