# A turbocharged diesel engine, from Jiang and Jiang, Automatica 48(10), 2012, with the weights of
# example 2.2 in their book "Robust Adaptive Dynamic Programming". It is stable without feedback.
description: Continuous LQR for a diesel engine of six states, from no feedback at all
duration: 3s
speed: 0.1
plant:
  time: continuous
  A:
    - [-0.4125, -0.0248, 0.0741, 0.0089, 0, 0]
    - [101.5873, -7.2651, 2.7608, 2.8068, 0, 0]
    - [0.0704, 0.0085, -0.0741, -0.0089, 0, 0.02]
    - [0.0878, 0.2672, 0, -0.3674, 0.0044, 0.3962]
    - [-1.8414, 0.099, 0, 0, -0.0343, -0.033]
    - [0, 0, 0, -359, 187.5364, -87.0316]
  B:
    - [-0.0042, 0.0064]
    - [-1.036, 1.5849]
    - [0.0042, 0]
    - [0.1261, 0]
    - [0, -0.0168]
    - [0, 0]
  sample_period: 2.5ms
cost: {Q: [100, 0, 0, 0, 0, 100], R: 1}
controller:
  hold: 4
  probe: {gaussian: 10}
learner:
  window: 400
