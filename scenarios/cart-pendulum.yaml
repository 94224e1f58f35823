# The inverted pendulum of the University of Michigan's Control Tutorials for MATLAB and Simulink.
# States: the cart's position and velocity, the pendulum's angle and its rate. Input: a force.
# With --set learner.time=discrete it learns the LQR gain of the sampled plant instead.
description: Continuous LQR for an inverted pendulum on a cart, from a gentle stabilising gain
duration: 3s
speed: 0.1
plant:
  time: continuous
  A:
    - [0, 1, 0, 0]
    - [0, -0.18181818181818182, 2.6727272727272737, 0]
    - [0, 0, 0, 1]
    - [0, -0.45454545454545453, 31.181818181818183, 0]
  B: [[0], [1.8181818181818181], [0], [4.545454545454545]]
  x0: [0.2, 0, 0.05, 0]
  sample_period: 2.5ms
cost: {Q: [5000, 0, 100, 0], R: 1}
controller:
  K: [[-1, -1.7, 19, 3.5]]
  hold: 4
  probe: {gaussian: 1}
learner:
  window: 400
