skewlab_library(simulation PUBLIC skewlab::monitor
                           PRIVATE skewlab::sim skewlab::plant skewlab::controller skewlab::learner)
