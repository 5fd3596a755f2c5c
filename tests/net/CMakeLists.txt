throng_add_tests(net abilities_test.cpp claims_test.cpp contacts_test.cpp distrust_test.cpp owned_movement_test.cpp
  replication_test.cpp secrets_test.cpp smoothing_test.cpp systems_test.cpp untaken_events_test.cpp)
