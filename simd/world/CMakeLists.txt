throng_add_kernels(throng_simd throng_world agents.cpp lods.cpp trails.cpp)
