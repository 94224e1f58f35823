description: A small plant and one clock that is off, to edit into a scenario of your own
duration: 30s
plant:
  A: [[1, 0.1], [-0.1, 0.95]]
  B: [0, 0.1]
  sample_period: 100ms
cost: {Q: [10, 1], R: 1}
clocks:
  controller: {offset: 200ms, drift: 50ppm}
