throng_add_tests(drawing cull_test.cpp gait_test.cpp)
