"""The first paper's experiment as a plain NumPy script: simulate, mispair, learn and score.

`numpy_sweep.py X0...` runs offsets of 0 to 7 samples for each first entry of the initial state. It
prints each run's status and spectral radius, and the time without Python's start, as JSON.
"""

import json
import math
import sys
import time

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

A = np.array([[0.9065, 0.0816, -0.0005], [0.0743, 0.9012, -0.0007], [0, 0, 0.1327]])
B = np.array([[-0.0027], [-0.0068], [1.0]])
BEHAVIOUR_K = np.array([[0, 0.12, 1.0]])
START, WINDOW, STEPS = 7, 16, 25
# skewlab's own rule for stopping.
MOST_ITERATIONS, TOLERANCE = 200, 1e-10
ROWS, COLUMNS = np.triu_indices(3)


def simulate(first_state: float) -> tuple[Array, Array]:
    x, u = np.empty((STEPS + 1, 3)), np.empty((STEPS, 1))
    x[0] = first_state, -10, -3
    for i in range(STEPS):
        k = i + 1
        u[i] = math.sin(k / 2) ** 2 + math.sin(k) + math.cos(k) - BEHAVIOUR_K @ x[i]
        x[k] = A @ x[i] + B @ u[i]
    return x, u


def learn(states: Array, u: Array) -> tuple[Array, bool]:
    """Algorithm 2 of Zhai et al., for Q = I and R = 1."""
    x = states[:-1]
    drop = -np.diff(states[:, ROWS] * states[:, COLUMNS], axis=0)
    state_cost = (x * x).sum(axis=1, keepdims=True)
    K = BEHAVIOUR_K
    for _ in range(MOST_ITERATIONS):
        Kx = x @ K.T
        regressors = np.hstack([drop, 2 * (u + Kx) * x, u * u - Kx * Kx])
        unknowns = np.linalg.lstsq(regressors, state_cost + Kx * Kx, rcond=None)[0]
        previous, K = K, unknowns[6:9].T / (1 + unknowns[9])
        if np.linalg.norm(K - previous) <= TOLERANCE * np.linalg.norm(K):
            return K, True
    return K, False


def run(first_state: float, offset: int) -> dict[str, float]:
    x, u = simulate(first_state)
    K, converged = learn(x[START : START + WINDOW + 1], u[START - offset : START - offset + WINDOW])
    radius = float(max(abs(np.linalg.eigvals(A - B @ K))))
    return {"converged": converged, "spectral_radius": radius}


def main() -> None:
    start = time.perf_counter()
    runs = [run(float(first), offset) for first in sys.argv[1:] for offset in range(8)]
    print(json.dumps({"seconds": time.perf_counter() - start, "runs": runs}))


if __name__ == "__main__":
    main()
