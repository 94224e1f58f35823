skewlab_library(record PUBLIC skewlab::monitor)
