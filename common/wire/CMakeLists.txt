skewlab_library(wire PUBLIC skewlab::runtime skewlab::proto)
