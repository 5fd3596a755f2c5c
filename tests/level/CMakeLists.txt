throng_add_tests(level level_test.cpp)
