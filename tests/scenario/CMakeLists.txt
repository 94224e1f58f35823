skewlab_test(scenario skewlab::scenario)
