throng_add_benchmark(contacts contacts_bench.cpp)
target_link_libraries(contacts_bench PRIVATE throng::io $<TARGET_NAME_IF_EXISTS:throng_detour_crowd>)
