skewlab_library(live_tools PUBLIC skewlab::live skewlab::record PRIVATE PkgConfig::httplib)
