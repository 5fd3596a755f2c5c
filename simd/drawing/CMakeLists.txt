throng_add_kernels(throng_simd throng_drawing cull.cpp gait.cpp)
