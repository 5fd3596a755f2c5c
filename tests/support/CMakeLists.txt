# Shared by the tests and the benchmarks.
set(THRONG_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Real levels for tests and benchmarks, which skip when it is absent")

add_library(throng_test_support STATIC crowd.cpp data_files.cpp fairground.cpp levels.cpp
  party.cpp pedestrians.cpp plain_warper.cpp reference_geometry.cpp session.cpp animator_fixture.cpp watch.cpp)
throng_configure_target(throng_test_support)
target_link_libraries(throng_test_support PUBLIC throng::throng)
set_source_files_properties(data_files.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_DATA_DIR="${THRONG_DATA_DIR}")
