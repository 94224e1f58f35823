skewlab_library(live_monitor PUBLIC skewlab::record skewlab::live
                             PRIVATE skewlab::web PkgConfig::httplib)
