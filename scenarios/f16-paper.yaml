# The experiment of Zhai, Fotiadis, Vamvoudakis and Hugues, "Timing-Aware Resilience of Data-driven
# Off-policy Reinforcement Learning for Discrete-Time Systems" (2023). Its offset of d samples is
# --set clocks.controller.offset=d00ms, for d from 1 to 7.
description: The first paper's experiment, one window of 16 samples from the F-16
duration: 2.5s
plant:
  time: discrete
  A: [[0.9065, 0.0816, -0.0005], [0.0743, 0.9012, -0.0007], [0, 0, 0.1327]]
  B: [[-0.0027], [-0.0068], [1]]
  x0: [10, -10, -3]
  sample_period: 100ms
cost: {Q: 1, R: 1}
controller:
  K: [[0, 0.12, 1]]
  # sin²(k/2) + sin k + cos k, with k counted from 1.
  probe:
    bias: 0.5
    sines:
      - {amplitude: 1, frequency: 10rad/s, phase: 1}
      - {amplitude: 0.5, frequency: 10rad/s, phase: 2.5707963267948966}
learner:
  start: 700ms
  window: 16
  deploy: none
