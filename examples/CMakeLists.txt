add_executable(embed_example embed.cpp)
throng_configure_target(embed_example)
target_link_libraries(embed_example PRIVATE throng::throng)
if(NOT MSVC)
  # As game engines build.
  target_compile_options(embed_example PRIVATE -fno-exceptions -fno-rtti)
endif()

find_package(Threads REQUIRED)
add_executable(own_threads_example own_threads.cpp)
throng_configure_target(own_threads_example)
target_link_libraries(own_threads_example PRIVATE throng::throng Threads::Threads)

if(TARGET throng::c)
  throng_add_c_program(embed_c_example embed.c)
endif()
