skewlab_library(live_monitor PUBLIC skewlab::record skewlab::live
                             PRIVATE skewlab::web PkgConfig::httplib)
# httplib.h brings in <resolv.h>, whose macro _res breaks any Eigen header that follows.
set_source_files_properties(http_server.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
