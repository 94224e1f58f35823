# Example 1 of Mullachery and Chitraganti, "Off-policy Reinforcement Learning for a Robust Optimal
# Control Problem with Real Parametric Uncertainty".
# Two masses of 1 kg are joined by a spring of 0.5 to 2 N/m.
# States: two positions, then two velocities. Input: the force on the first mass.
# It probes for 1 s, learns, and applies the gain. Without the probe, `naive` then stops learning.
description: Robust LQR for two masses and an uncertain spring, learned from 1 s of data
duration: 6s
speed: 0.1
plant:
  time: continuous
  A:
    - [0, 0, 1, 0]
    - [0, 0, 0, 1]
    - [-1.25, 1.25, 0, 0]
    - [1.25, -1.25, 0, 0]
  B: [[0], [0], [1], [0]]
  x0: [0, 1, 0, 0]
  sample_period: 2.5ms
cost: {Q: [0, 1, 0, 0], R: 0.01}
uncertainty:
  L: [[0], [0], [0.866], [-0.866]]
  N: [[-0.866], [0.866], [0], [0]]
  gamma: 1
  excite: false  # true also drives the paper's fictitious input through L
controller:
  # The nominal LQR gain.
  K: [[8.09017, 1.90983, 4.022479, 8.994537]]
  hold: 4
  probe: {gaussian: 10, until: 1s}
learner:
  window: 400
