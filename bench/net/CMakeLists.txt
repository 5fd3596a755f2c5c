throng_add_benchmark(net net_bench.cpp)
