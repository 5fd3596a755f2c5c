throng_add_kernels(throng_simd throng_navigation follow.cpp pixels.cpp)
