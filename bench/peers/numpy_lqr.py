"""LQR in NumPy and SciPy, as a researcher would write it.

`numpy_lqr.py METHOD PROBLEM.npz` prints the gain and the least time of a few runs, as JSON. The
time leaves out Python's start and the reading of the problem.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Problem = dict[str, Array]


def monomials(v: Array) -> Array:
    rows, columns = np.triu_indices(v.shape[1])
    return v[:, rows] * v[:, columns]


def policy_iteration(problem: Problem, regress: Callable[[Array, Array], Array]) -> Array:
    """Algorithm 1 of Zhai et al., from a zero gain."""
    x, u, Q, R = problem["x"][:-1], problem["u"], problem["Q"], problem["R"]
    n, m = x.shape[1], u.shape[1]
    drop = monomials(x) - monomials(problem["x"][1:])
    uu = monomials(u)
    K: Array = np.zeros((m, n))
    for _ in range(100):
        Kx = x @ K.T
        cross = 2 * ((u + Kx)[:, :, None] * x[:, None, :]).reshape(len(x), -1)
        cost = ((x @ (Q + K.T @ R @ K)) * x).sum(axis=1)
        unknowns = regress(np.hstack([drop, cross, uu - monomials(Kx)]), cost)[drop.shape[1] :]
        W3 = np.zeros((m, m))
        W3[np.triu_indices(m)] = unknowns[m * n :]
        previous, K = K, np.linalg.solve(R + (W3 + W3.T) / 2, unknowns[: m * n].reshape(m, n))
        if np.linalg.norm(K - previous) <= 1e-9 * np.linalg.norm(K):
            break
    return K


def discrete_riccati(problem: Problem) -> Array:
    A, B, Q, R = (problem[name] for name in "ABQR")
    P = scipy.linalg.solve_discrete_are(A, B, Q, R)
    return np.linalg.solve(R + B.T @ P @ B, B.T @ P @ A)


def continuous_riccati(problem: Problem) -> Array:
    A, B, Q, R = (problem[name] for name in "ABQR")
    return np.linalg.solve(R, B.T @ scipy.linalg.solve_continuous_are(A, B, Q, R))


METHODS: dict[str, Callable[[Problem], Array]] = {
    "lstsq": lambda problem: policy_iteration(problem, lambda M, y: np.linalg.lstsq(M, y)[0]),
    "normal": lambda problem: policy_iteration(
        problem, lambda M, y: np.linalg.solve(M.T @ M, M.T @ y)
    ),
    "discrete": discrete_riccati,
    "continuous": continuous_riccati,
}


def main() -> None:
    method, problem = METHODS[sys.argv[1]], dict(np.load(sys.argv[2]))
    times: list[float] = []
    while len(times) < 2 or (len(times) < 10 and sum(times) < 2):
        start = time.perf_counter()
        K = method(problem)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "K": K.tolist()}))


if __name__ == "__main__":
    main()
