throng_add_benchmark(mask mask_bench.cpp)
throng_add_kernels(mask_bench mask_pure_read pure_read.cpp)
target_link_libraries(mask_bench PRIVATE throng_simd)

# Debian's packages for single modules have no CMake files.
find_path(THRONG_OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(THRONG_OPENCV_CORE opencv_core)
find_library(THRONG_OPENCV_IMGPROC opencv_imgproc)
if(THRONG_OPENCV_HEADERS AND THRONG_OPENCV_CORE AND THRONG_OPENCV_IMGPROC)
  target_sources(mask_bench PRIVATE opencv_peer.cpp)
  target_include_directories(mask_bench SYSTEM PRIVATE ${THRONG_OPENCV_HEADERS})
  target_link_libraries(mask_bench PRIVATE ${THRONG_OPENCV_CORE} ${THRONG_OPENCV_IMGPROC})
  target_compile_definitions(mask_bench PRIVATE THRONG_WITH_OPENCV)
endif()
