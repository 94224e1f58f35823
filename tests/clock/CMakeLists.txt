skewlab_test(clock skewlab::runtime)
