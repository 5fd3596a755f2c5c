find_package(benchmark REQUIRED)

add_library(throng_race STATIC race.cpp)
throng_configure_target(throng_race)
target_link_libraries(throng_race PUBLIC benchmark::benchmark)

function(throng_add_benchmark name)
  add_executable(${name}_bench ${ARGN})
  throng_configure_target(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE throng_race throng_test_support benchmark::benchmark_main)
endfunction()

set(THRONG_PEERS_DIR "" CACHE PATH "A prefix that holds conda-forge's jolt-physics and entt")
cmake_path(ABSOLUTE_PATH THRONG_PEERS_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE peers)

add_subdirectory(animation)
add_subdirectory(effects)
add_subdirectory(mask)
if(THRONG_BUILD_TOOLS)
  add_subdirectory(movement)
endif()
add_subdirectory(avoidance)
add_subdirectory(spatial)
