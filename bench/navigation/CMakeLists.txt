if(TARGET throng_recast_peer)
  throng_add_benchmark(navigation navigation_bench.cpp)
  target_link_libraries(navigation_bench PRIVATE throng::io throng_recast_peer)
endif()
