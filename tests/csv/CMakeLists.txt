skewlab_test(csv skewlab::csv)
