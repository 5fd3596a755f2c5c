throng_add_benchmark(drawing drawing_bench.cpp)
