# Shared by the tests and the benchmarks.
set(THRONG_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Real levels for tests and benchmarks, which skip when it is absent")

add_library(throng_test_support STATIC crowd.cpp data_files.cpp fairground.cpp levels.cpp
  party.cpp pedestrians.cpp plain_warper.cpp referee.cpp
  reference_geometry.cpp session.cpp animator_fixture.cpp watch.cpp)
throng_configure_target(throng_test_support)
target_link_libraries(throng_test_support PUBLIC throng::throng)
set_source_files_properties(data_files.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_DATA_DIR="${THRONG_DATA_DIR}")

find_path(THRONG_RECAST_HEADERS Recast.h PATH_SUFFIXES recastnavigation)
find_library(THRONG_RECAST Recast)
find_library(THRONG_DETOUR Detour)
find_library(THRONG_DETOUR_CROWD DetourCrowd)
if(THRONG_RECAST_HEADERS AND THRONG_RECAST AND THRONG_DETOUR AND THRONG_DETOUR_CROWD AND NOT CMAKE_CROSSCOMPILING)
  add_library(throng_recast_peer STATIC recast_peer.cpp)
  throng_configure_target(throng_recast_peer UNINSTRUMENTED)
  target_include_directories(throng_recast_peer SYSTEM PRIVATE ${THRONG_RECAST_HEADERS})
  target_link_libraries(throng_recast_peer PRIVATE throng::throng ${THRONG_DETOUR_CROWD} ${THRONG_DETOUR} ${THRONG_RECAST})
  target_compile_definitions(throng_recast_peer INTERFACE THRONG_WITH_RECAST)
endif()
