throng_add_benchmark(embedding embedding_bench.cpp)
target_link_libraries(embedding_bench PRIVATE throng::c)
