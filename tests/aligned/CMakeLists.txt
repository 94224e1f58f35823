skewlab_test(aligned skewlab::studies)
