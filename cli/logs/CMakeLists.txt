skewlab_library(logs PUBLIC skewlab::csv skewlab::learning skewlab::scenario PRIVATE skewlab::scoring)
