skewlab_library(sim PUBLIC skewlab::runtime)
