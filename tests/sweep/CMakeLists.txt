skewlab_test(sweep skewlab::sweep)
