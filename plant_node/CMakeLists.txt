skewlab_library(plant PUBLIC skewlab::runtime)
skewlab_program(plant_node skewlab::plant skewlab::live)
