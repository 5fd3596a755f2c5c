throng_add_benchmark(snapshot snapshot_bench.cpp)
target_link_libraries(snapshot_bench PRIVATE throng::io)
