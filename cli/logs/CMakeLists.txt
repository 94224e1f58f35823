skewlab_library(logs PUBLIC skewlab::csv skewlab::learning PRIVATE skewlab::scoring)
