throng_add_benchmark(tick tick_bench.cpp)
target_link_libraries(tick_bench PRIVATE throng::io)
