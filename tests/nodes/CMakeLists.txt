skewlab_test(nodes skewlab::simulation skewlab::controller skewlab::live_monitor)
