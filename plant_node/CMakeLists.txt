skewlab_library(plant PUBLIC skewlab::runtime)
