add_subdirectory(logs)
add_subdirectory(simulation)
skewlab_library(cli PUBLIC skewlab::program
                    PRIVATE skewlab::scenario skewlab::learning skewlab::scoring skewlab::logs
                            skewlab::simulation skewlab::record)
skewlab_program(skewlab skewlab::cli)
