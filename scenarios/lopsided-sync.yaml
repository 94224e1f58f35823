# The controller starts 300 ms ahead, and synchronises with the learner, whose clock is right. For
# 20 s the two directions between them take equally long, and synchronisation cures `naive`. Then
# one direction slows by 200 ms, synchronisation is wrong by half of that, and only `aligned` still
# finds the optimum.
description: NTP-style synchronisation cures naive until its links turn lopsided
duration: 60s
plant:
  time: discrete
  A: [[0.9065, 0.0816, -0.0005], [0.0743, 0.9012, -0.0007], [0, 0, 0.1327]]
  B: [[-0.0027], [-0.0068], [1]]
  x0: [10, -10, -3]
  sample_period: 100ms
controller:
  K: [[0, 0.12, 1]]
clocks:
  controller: {offset: 300ms, drift: 50ppm, sync: {with: learner, interval: 1s}}
links:
  controller-learner: {delay: 10ms}
  learner-controller: {delay: 10ms}
events:
  - {at: 20s, link: controller-learner, delay: 210ms}
