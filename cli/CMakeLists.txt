add_subdirectory(logs)
skewlab_library(cli PUBLIC skewlab::program
                    PRIVATE skewlab::scenario skewlab::learning skewlab::scoring skewlab::logs)
skewlab_program(skewlab skewlab::cli)
