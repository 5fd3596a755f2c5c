throng_add_kernels(throng_simd throng_spatial build.cpp morton.cpp nearest.cpp neighbors.cpp overlap.cpp
  proximity.cpp sweep.cpp)
