throng_add_benchmark(lod lod_bench.cpp)
target_link_libraries(lod_bench PRIVATE throng::io)
target_compile_definitions(lod_bench PRIVATE THRONG_SCENES_DIR="${PROJECT_SOURCE_DIR}/examples/scenes")
