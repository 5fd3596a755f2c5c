# Someone else's project. It takes Throng from the git URL in FROM_GIT, or else from an installed package.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES C CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(throng GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(throng)
else()
  find_package(throng 0.1 REQUIRED)
endif()

add_executable(from_cpp ../scenario/scenario.cpp)
target_link_libraries(from_cpp PRIVATE throng::throng)
add_executable(from_c ../scenario/scenario.c)
target_link_libraries(from_c PRIVATE throng::c)
add_executable(from_io from_io.cpp)
target_link_libraries(from_io PRIVATE throng::io)
