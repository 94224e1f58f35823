skewlab_library(reports PUBLIC skewlab::scoring PRIVATE skewlab::csv skewlab::scenario)
