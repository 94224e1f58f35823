skewlab_library(live PUBLIC skewlab::wire skewlab::program Threads::Threads)
