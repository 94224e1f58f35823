skewlab_library(controller PUBLIC skewlab::runtime)
skewlab_program(controller_node skewlab::controller skewlab::live)
