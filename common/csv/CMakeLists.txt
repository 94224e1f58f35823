skewlab_library(csv PUBLIC skewlab::text)
