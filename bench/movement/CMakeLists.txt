throng_add_benchmark(movement modes_bench.cpp movement_bench.cpp)
target_link_libraries(movement_bench PRIVATE throng::io)

# The package's own CMake target asks for a Release configuration that its library was not built with, so
# the library is linked directly. Its folder stays off the prefix path: the rest of it needs a newer libstdc++.
find_library(THRONG_JOLT_LIBRARY Jolt PATHS ${peers}/lib NO_DEFAULT_PATH)
if(NOT THRONG_JOLT_LIBRARY)
  message(STATUS "Jolt is not in THRONG_PEERS_DIR: the movement benchmark runs without its peer")
  return()
endif()
target_sources(movement_bench PRIVATE jolt_crowd.cpp)
target_compile_definitions(movement_bench PRIVATE THRONG_HAS_JOLT)
target_include_directories(movement_bench SYSTEM PRIVATE ${peers}/include)
target_link_libraries(movement_bench PRIVATE ${THRONG_JOLT_LIBRARY})
set_source_files_properties(jolt_crowd.cpp PROPERTIES
  COMPILE_DEFINITIONS "NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
  COMPILE_OPTIONS "-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c")
