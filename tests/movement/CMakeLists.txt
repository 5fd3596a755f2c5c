throng_add_tests(movement
  actions_test.cpp always_rules.cpp control_test.cpp crushing_test.cpp depenetration_test.cpp hard_scenes_test.cpp
  machines.cpp modes_test.cpp moving_ground_test.cpp random_levels_test.cpp scatter_test.cpp swimming_test.cpp
  gravity_systems_test.cpp gravity_test.cpp traps.cpp traps_test.cpp
  turned_cases_test.cpp turned_features_test.cpp turned_world.cpp worked_cases_test.cpp)
if(THRONG_BUILD_TOOLS)
  target_sources(movement_tests PRIVATE real_levels_test.cpp)
  target_link_libraries(movement_tests PRIVATE throng::io)
endif()
set_tests_properties(movement PROPERTIES COST 2) # the longest start first
