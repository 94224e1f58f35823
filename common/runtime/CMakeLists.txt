skewlab_library(runtime PUBLIC skewlab::scenario spdlog::spdlog)
# The vectoriser would undo EventQueue::post_sample's copy field by field.
target_compile_options(skewlab_runtime PRIVATE -fno-tree-slp-vectorize)
