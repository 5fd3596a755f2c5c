throng_add_kernels(throng_simd throng_mask kernels.cpp)
