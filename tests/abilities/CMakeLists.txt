throng_add_tests(abilities abilities_test.cpp attack_slots_test.cpp components_test.cpp in_world_test.cpp limits_test.cpp
  magnitudes_test.cpp many_test.cpp model_test.cpp order_test.cpp plain_model.cpp sight_test.cpp summons_test.cpp
  worked_cases_test.cpp)
