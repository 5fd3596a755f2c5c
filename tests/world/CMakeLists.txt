throng_add_tests(world
  during_a_step_test.cpp helpers_test.cpp
  host_driven_test.cpp lod_test.cpp long_lists_test.cpp movement_events_test.cpp origin_test.cpp profiler_test.cpp pursuit_test.cpp same_bits_test.cpp sleep_test.cpp
  streaming_test.cpp trails_test.cpp world_test.cpp)
target_link_libraries(world_tests PRIVATE throng_mask_reference)
if(THRONG_WITH_TBB)
  target_sources(world_tests PRIVATE cancellation_test.cpp)
  find_package(TBB REQUIRED)
  target_link_libraries(world_tests PRIVATE TBB::tbb)
  target_compile_definitions(world_tests PRIVATE THRONG_WITH_TBB)
endif()
set_tests_properties(world PROPERTIES COST 1)
