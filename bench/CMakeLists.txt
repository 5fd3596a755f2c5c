find_package(benchmark REQUIRED)

function(throng_add_benchmark name)
  add_executable(${name}_bench ${ARGN})
  throng_configure_target(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE throng_test_support benchmark::benchmark_main)
endfunction()

if(THRONG_BUILD_TOOLS)
  add_subdirectory(movement)
endif()
add_subdirectory(avoidance)
add_subdirectory(spatial)
