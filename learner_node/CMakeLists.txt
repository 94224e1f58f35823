add_subdirectory(learning)
skewlab_library(learner PUBLIC skewlab::runtime skewlab::learning)
