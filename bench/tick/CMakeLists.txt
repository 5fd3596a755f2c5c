throng_add_benchmark(tick tick_bench.cpp)
target_link_libraries(tick_bench PRIVATE throng_command_parts)
target_compile_definitions(tick_bench PRIVATE THRONG_SCENES_DIR="${PROJECT_SOURCE_DIR}/examples/scenes")
