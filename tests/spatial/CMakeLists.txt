throng_add_tests(spatial build_test.cpp morton_test.cpp)
