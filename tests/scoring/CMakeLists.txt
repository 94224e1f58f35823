skewlab_test(scoring skewlab::scoring)
