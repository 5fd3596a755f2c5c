add_library(throng_carnival STATIC carnival.cpp carnival_orders.cpp)
throng_configure_test(throng_carnival)
target_include_directories(throng_carnival SYSTEM PUBLIC ${THRONG_XXHASH_HEADERS})

throng_add_tests(snapshot recording_test.cpp refusal_test.cpp rollback_test.cpp)
target_link_libraries(snapshot_tests PRIVATE throng_carnival)
target_compile_definitions(snapshot_tests PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
