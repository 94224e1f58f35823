skewlab_library(controller PUBLIC skewlab::runtime)
