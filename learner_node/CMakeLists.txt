add_subdirectory(learning)
skewlab_library(learner PUBLIC skewlab::runtime skewlab::learning)
skewlab_program(learner_node skewlab::learner skewlab::live)
