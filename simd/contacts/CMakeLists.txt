throng_add_kernels(throng_simd throng_contacts advance.cpp check.cpp kernels.cpp planes.cpp publish.cpp push.cpp
  settle.cpp sweeps.cpp)
