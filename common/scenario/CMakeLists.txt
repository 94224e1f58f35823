skewlab_library(scenario PUBLIC skewlab::math skewlab::clock skewlab::text
                         PRIVATE yaml-cpp::yaml-cpp)
