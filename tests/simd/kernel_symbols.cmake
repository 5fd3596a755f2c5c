# Fails if a kernel object shares a function from outside its instruction set's namespace. The linker keeps
# one copy of an inline function, and an AVX copy would crash the CPUs that lack it.
# Takes NM, ISA and OBJECTS.
execute_process(COMMAND ${NM} --defined-only --extern-only ${OBJECTS}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(LENGTH ${ISA} length)
set(own_namespace "6throng4simd${length}${ISA}")
if(NOT listing MATCHES ${own_namespace})
  message(FATAL_ERROR "The objects define nothing in throng::simd::${ISA}")
endif()
string(REGEX MATCHALL " [TW] [^\n]+" functions "${listing}")
list(FILTER functions EXCLUDE REGEX ${own_namespace})
if(functions)
  list(JOIN functions "\n" functions)
  message(FATAL_ERROR "These lie outside throng::simd::${ISA}; c++filt names them:\n${functions}")
endif()
