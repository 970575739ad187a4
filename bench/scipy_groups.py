"""The NumPy and SciPy way from a CSV file to its agglomerate count."""

import sys

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

Reals = NDArray[np.float64]


def tree_of(centers: Reals) -> cKDTree:
    return cKDTree(centers, balanced_tree=False, compact_nodes=False)


def find_pairs(centers: Reals, radii: Reals) -> NDArray[np.intp]:
    """One tree for each factor of two in size, since one cutoff for all lists too many pairs."""
    levels = np.log2(radii.max() / radii).astype(int)
    classes = [np.flatnonzero(levels == level) for level in np.unique(levels)]
    trees = [(members, tree_of(centers[members]), radii[members].max()) for members in classes]
    near = []
    for index, (members, tree, largest) in enumerate(trees):
        near.append(members[tree.query_pairs(2 * largest, output_type="ndarray")])
        for others, other_tree, other_largest in trees[:index]:
            found = tree.sparse_distance_matrix(
                other_tree, largest + other_largest, output_type="ndarray"
            )
            near.append(np.column_stack([members[found["i"]], others[found["j"]]]))
    pairs = np.concatenate(near)
    i, j = pairs.T
    d = centers[j] - centers[i]
    touching: NDArray[np.intp] = pairs[(d * d).sum(axis=1) < (radii[i] + radii[j]) ** 2]
    return touching


if __name__ == "__main__":
    grains = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
    ends = find_pairs(grains[:, :3], grains[:, 3]).T
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(len(grains),) * 2)
    print((np.bincount(connected_components(graph, directed=False)[1]) > 1).sum())
