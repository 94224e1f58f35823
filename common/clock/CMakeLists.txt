skewlab_library(clock PUBLIC Boost::headers)
