throng_add_kernels(throng_simd throng_animation kernels.cpp play.cpp sources.cpp)
