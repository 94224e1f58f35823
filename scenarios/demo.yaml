# The short-period F-16 autopilot model, as in Zhai, Fotiadis, Vamvoudakis and Hugues (2023).
# States: angle of attack, pitch rate, elevator deflection. Input: elevator actuator voltage.
description: The F-16 with three drifting clocks, and a result every 5 s until stopped
plant:
  time: discrete
  A: [[0.9065, 0.0816, -0.0005], [0.0743, 0.9012, -0.0007], [0, 0, 0.1327]]
  B: [[-0.0027], [-0.0068], [1]]
  x0: [10, -10, -3]
  sample_period: 100ms
cost: {Q: 1, R: 1}
controller:
  K: [[0, 0.12, 1]]
  probe: {gaussian: 1}
learner:
  window: 50
# Left alone, the controller gains half a sample on the plant in 70 minutes, and `naive` goes wrong.
clocks:
  plant: {drift: 2ppm}
  controller: {drift: 14ppm}
  learner: {drift: -9ppm}
