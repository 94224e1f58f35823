# The unstable batch reactor of Walsh and Ye, "Scheduling of networked control systems" (2001).
description: Continuous LQR for an unstable batch reactor, from a rough stabilising gain
duration: 12s
speed: 0.4
plant:
  time: continuous
  A:
    - [1.38, -0.2077, 6.715, -5.676]
    - [-0.5814, -4.29, 0, 0.675]
    - [1.067, 4.273, -6.654, 5.893]
    - [0.048, 4.273, 1.343, -2.104]
  B: [[0, 0], [5.679, 0], [1.136, -3.146], [1.136, 0]]
  x0: [1, 0, -1, 0]
  sample_period: 10ms
cost: {Q: 1, R: 1}
controller:
  K: [[0, 0.5, 0, 0.5], [-2, 0, -1, 0]]
  hold: 4
  probe: {gaussian: 1}
learner:
  window: 300
