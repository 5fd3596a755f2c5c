throng_add_tests(snapshot carnival.cpp carnival_orders.cpp recording_test.cpp refusal_test.cpp rollback_test.cpp)
target_include_directories(snapshot_tests SYSTEM PRIVATE ${THRONG_XXHASH_HEADERS})
target_compile_definitions(snapshot_tests PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
