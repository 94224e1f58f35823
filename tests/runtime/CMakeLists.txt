skewlab_test(runtime skewlab::sim skewlab::live)
