# The four programs of a live run. docs/commands.md lists the variables that are used here.

x-service: &service
  build:
    context: .
    args:
      BASE: ${SKEWLAB_BASE:-debian:12-slim}
  init: true
  restart: on-failure
  cap_drop: [ALL]
  environment:
    SKEWLAB_PORT: ${SKEWLAB_PORT:-8470}
    SKEWLAB_LOG_LEVEL: ${SKEWLAB_LOG_LEVEL:-info}
    # These are passed on only if they are set.
    SKEWLAB_TOKEN:
    OPENBLAS_CORETYPE:
    OPENBLAS_L2_SIZE:
  logging:
    options: {max-size: 10m, max-file: "3"}

x-node: &node
  <<: *service
  networks: [loop]
  healthcheck:
    test: find /tmp/alive -newermt '-10 seconds' | grep -q .
    interval: 5s

services:
  plant:
    <<: *node
    command: plant_node --monitor monitor --alive-file /tmp/alive

  controller:
    <<: *node
    command: controller_node --monitor monitor --alive-file /tmp/alive

  learner:
    <<: *node
    command: learner_node --monitor monitor --alive-file /tmp/alive

  monitor:
    <<: *service
    command: >-
      monitor_node "${SKEWLAB_SCENARIO:-demo}" ${SKEWLAB_OPTIONS:-}
      --listen 0.0.0.0 --nodes 0.0.0.0 --runs /runs
    # Any order of starting works. This one has Compose stop the monitor first, which then stops the
    # nodes and completes the run folder.
    depends_on: [plant, controller, learner]
    user: ${SKEWLAB_USER:-skewlab}
    working_dir: /scenarios
    volumes:
      - ${SKEWLAB_SCENARIOS:-./scenarios}:/scenarios:ro
      - ${SKEWLAB_RUNS:-runs}:/runs
    networks: [loop, default]
    ports: ["127.0.0.1:${SKEWLAB_PORT:-8470}:${SKEWLAB_PORT:-8470}"]
    healthcheck:
      test: [CMD, skewlab, status]
      interval: 5s

networks:
  loop:
    internal: true

volumes:
  runs:
