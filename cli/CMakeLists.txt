add_subdirectory(live)
add_subdirectory(logs)
add_subdirectory(reports)
add_subdirectory(simulation)
add_subdirectory(sweep)
skewlab_library(cli PUBLIC skewlab::program
                    PRIVATE skewlab::scenario skewlab::learning skewlab::scoring skewlab::logs
                            skewlab::simulation skewlab::record skewlab::live_tools skewlab::sweep
                            skewlab::reports skewlab::web)
skewlab_program(skewlab skewlab::cli)
