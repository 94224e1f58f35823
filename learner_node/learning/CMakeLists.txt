skewlab_library(learning PUBLIC skewlab::math PRIVATE fmt::fmt Boost::headers)
