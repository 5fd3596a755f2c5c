throng_add_tests(animation in_world_test.cpp playing_test.cpp random_warps_test.cpp sources_test.cpp warping_test.cpp)
