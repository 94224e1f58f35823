# Example 2 of Mullachery and Chitraganti, "Off-policy Reinforcement Learning for a Robust Optimal
# Control Problem with Real Parametric Uncertainty".
# Three masses of 1 kg are joined by springs of 0.5 to 2 N/m.
# States: three positions, then three velocities. Inputs: the forces on the first two masses.
# It probes for 1 s, learns, and applies the gain. Without the probe, `naive` then stops learning.
description: Robust LQR for three masses and two uncertain springs, learned from 1 s of data
duration: 6s
speed: 0.1
plant:
  time: continuous
  A:
    - [0, 0, 0, 1, 0, 0]
    - [0, 0, 0, 0, 1, 0]
    - [0, 0, 0, 0, 0, 1]
    - [-1.25, 1.25, 0, 0, 0, 0]
    - [1.25, -2.5, 1.25, 0, 0, 0]
    - [0, 1.25, -1.25, 0, 0, 0]
  B: [[0, 0], [0, 0], [0, 0], [1, 0], [0, 1], [0, 0]]
  x0: [0, 0, 1, 0, 0, 0]
  sample_period: 2.5ms
cost: {Q: [0, 0, 1, 0, 0, 0], R: 0.01}
uncertainty:
  L:
    - [0, 0]
    - [0, 0]
    - [0, 0]
    - [0.866, 0]
    - [-0.866, 0.866]
    - [0, -0.866]
  N:
    - [-0.866, 0]
    - [0.866, -0.866]
    - [0, 0.866]
    - [0, 0]
    - [0, 0]
    - [0, 0]
  gamma: 1
  excite: false  # true also drives the paper's fictitious input through L
controller:
  # The nominal LQR gain.
  K:
    - [0.517658, -0.423204, -0.205555, 1.000478, 0.185363, -0.341285]
    - [1.26964, 6.374956, 2.354787, 0.185363, 3.565887, 8.951161]
  hold: 4
  probe: {gaussian: 10, until: 1s}
learner:
  window: 400
