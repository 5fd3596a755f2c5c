add_library(throng_all_systems STATIC all_systems.cpp all_systems_calls.cpp)
throng_configure_test(throng_all_systems)
target_include_directories(throng_all_systems SYSTEM PUBLIC ${THRONG_XXHASH_HEADERS})

throng_add_tests(snapshot archive_test.cpp recording_test.cpp refusal_test.cpp rollback_test.cpp)
target_link_libraries(snapshot_tests PRIVATE throng_all_systems)
target_compile_definitions(snapshot_tests PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
