throng_add_tests(c_api
  doubles_test.cpp drawing_test.cpp hooks_test.cpp misuse_test.cpp network_test.cpp queries_test.cpp rules_and_masks_test.cpp
  snapshots_test.cpp spaces_test.cpp standalone_test.cpp)
target_link_libraries(c_api_tests PRIVATE throng::c)
set_tests_properties(c_api PROPERTIES TIMEOUT 600)

add_executable(scenario_cpp scenario/scenario.cpp)
throng_configure_target(scenario_cpp UNINSTRUMENTED)
throng_optimise_lightly(scenario_cpp)
target_link_libraries(scenario_cpp PRIVATE throng::throng)
throng_add_c_program(scenario_c scenario/scenario.c)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  # It has the headers, but must not link the library.
  add_executable(reload reload.c)
  target_include_directories(reload PRIVATE $<TARGET_PROPERTY:throng_c,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(reload PRIVATE $<TARGET_PROPERTY:throng_c,INTERFACE_LINK_OPTIONS>)
  target_link_libraries(reload PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(reload PROPERTIES UNITY_BUILD OFF)
  add_test(NAME reload COMMAND reload $<TARGET_FILE:throng_c>)

  add_test(NAME examples COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.sh $<TARGET_FILE_DIR:scenario_c>)
  if(TARGET enet_server_example)
    add_test(NAME loopback COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/loopback_test.sh $<TARGET_FILE_DIR:scenario_c>)
    set_tests_properties(loopback PROPERTIES TIMEOUT 300)
  endif()
  if(THRONG_INSTALL AND THRONG_BUILD_TOOLS AND NOT THRONG_SANITIZE)
    add_test(NAME package COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR})
  endif()
endif()
