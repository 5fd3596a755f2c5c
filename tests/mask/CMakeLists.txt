add_library(throng_mask_reference OBJECT pictures.cpp reference.cpp)
throng_configure_target(throng_mask_reference)
target_link_libraries(throng_mask_reference PUBLIC throng::throng)

throng_add_tests(mask painting_test.cpp scans_test.cpp)
target_link_libraries(mask_tests PRIVATE throng_mask_reference)
