throng_add_kernels(throng_simd throng_movement drive.cpp kernels.cpp move.cpp place.cpp)
