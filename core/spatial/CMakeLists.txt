target_sources(throng PRIVATE
  activation.cpp archive.cpp buckets.cpp id_sort.cpp key_sort.cpp morton.cpp neighbor_search.cpp octree.cpp octree_build.cpp
  octree_nearest.cpp octree_overlap.cpp octree_sweep.cpp positions.cpp query_checks.cpp still_set.cpp)
