target_sources(throng PRIVATE key_sort.cpp morton.cpp octree.cpp octree_build.cpp positions.cpp)
