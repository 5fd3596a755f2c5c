target_sources(throng PRIVATE
  rules/compile_ability.cpp rules/compile_effect.cpp rules/compiler.cpp rules/curve.cpp rules/formula.cpp
  rules/name_table.cpp rules/network_rules.cpp rules/rulebook.cpp rules/tags.cpp
  activations.cpp active_effects.cpp applying.cpp archive.cpp attributes.cpp calculator.cpp commands.cpp effect_index.cpp
  lasting.cpp loader.cpp lookups.cpp passes.cpp proximity.cpp rounds.cpp scripts.cpp searches.cpp
  signals.cpp specs.cpp state.cpp task_memory.cpp timers.cpp visits.cpp
  calls/ability_calls.cpp calls/describe.cpp calls/effect_calls.cpp calls/system.cpp calls/value_calls.cpp)
