throng_add_kernels(throng_simd throng_collision cast.cpp)
