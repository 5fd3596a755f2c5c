throng_add_kernels(throng_simd throng_effects tick.cpp)
