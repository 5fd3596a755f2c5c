throng_add_kernels(throng_simd throng_movement control.cpp drive.cpp gravity.cpp kernels.cpp move.cpp place.cpp shift.cpp
  shown_angles.cpp)
