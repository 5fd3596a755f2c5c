throng_add_tests(level cast_test.cpp level_test.cpp)
