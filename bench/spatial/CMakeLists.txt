throng_add_benchmark(spatial build_bench.cpp morton_bench.cpp query_bench.cpp race.cpp)

# Peers are optional; a benchmark without its peer prints no ratio.
find_package(embree 3 QUIET)
if(embree_FOUND)
  target_sources(spatial_bench PRIVATE embree_peer.cpp)
  target_link_libraries(spatial_bench PRIVATE embree)
  target_compile_definitions(spatial_bench PRIVATE THRONG_WITH_EMBREE)
endif()

find_package(nanoflann QUIET)
if(nanoflann_FOUND)
  target_sources(spatial_bench PRIVATE nanoflann_peer.cpp)
  target_link_libraries(spatial_bench PRIVATE nanoflann::nanoflann)
  target_compile_definitions(spatial_bench PRIVATE THRONG_WITH_NANOFLANN)
endif()
