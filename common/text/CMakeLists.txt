skewlab_library(text PUBLIC fmt::fmt skewlab::math)
