# The first paper's failure in the loop. The controller's clock is one sample ahead, the naive gain
# is deployed unchecked, and the state grows until the controller falls back. To see it diverge,
# --set controller.fallback=false --set duration=2min.
description: The first paper's unstable gain, deployed without the gate
duration: 1min
plant:
  time: discrete
  A: [[0.9065, 0.0816, -0.0005], [0.0743, 0.9012, -0.0007], [0, 0, 0.1327]]
  B: [[-0.0027], [-0.0068], [1]]
  x0: [10, -10, -3]
  sample_period: 100ms
controller:
  K: [[0, 0.12, 1]]
  probe:
    bias: 0.5
    sines:
      - {amplitude: 1, frequency: 10rad/s, phase: 1}
      - {amplitude: 0.5, frequency: 10rad/s, phase: 2.5707963267948966}
    until: 2.4s
learner: {start: 700ms, window: 16, deploy: naive, gate: false}
clocks:
  controller: {offset: 100ms}
# The paper learns once. Without this, the next window would replace the gain.
events:
  - {at: 2.4s, link: controller-learner, down: true}
