find_package(xsimd REQUIRED)
# Only the headers are taken: Debian's xsimd target links xtl, which it neither needs nor installs.
get_target_property(xsimd_headers xsimd INTERFACE_INCLUDE_DIRECTORIES)
set(THRONG_XSIMD_HEADERS ${xsimd_headers} CACHE INTERNAL "")

# Compiles the sources once for each instruction set, as the object libraries <name>_<isa>, and adds
# the objects to `owner`.
function(throng_add_kernels owner name)
  if(MSVC)
    set(flags_avx2 /arch:AVX2)
    set(flags_avx512 /arch:AVX512)
  else()
    set(flags_sse4 -msse4.2 -mpopcnt)
    set(flags_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
    set(flags_avx512 ${flags_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      # GCC 12's own AVX-512 headers trip these.
      list(APPEND flags_avx512 -Wno-uninitialized -Wno-maybe-uninitialized)
    endif()
    # Unoptimised code keeps its own copies of shared inline functions, and the linker may then hand
    # the AVX copy to everyone.
    set(common_flags $<$<NOT:$<CONFIG:Release>>:-O2>)
    if(THRONG_SANITIZE)
      set(common_flags -O1)
    endif()
    if(THRONG_SANITIZE MATCHES address)
      # Watching the scope of every inlined temporary makes a kernel take minutes to compile.
      list(APPEND common_flags -fno-sanitize-address-use-after-scope)
    endif()
    if(THRONG_SANITIZE MATCHES address AND THRONG_SANITIZE MATCHES undefined)
      # Both at once compile four times as slowly. The source is one, so the scalar kernels are checked for
      # undefined behaviour, and the vector ones, which reach further, for addresses.
      set(flags_scalar -fno-sanitize=address)
      foreach(isa IN ITEMS sse4 avx2 avx512 neon)
        list(APPEND flags_${isa} -fno-sanitize=undefined,float-cast-overflow)
      endforeach()
    endif()
  endif()
  foreach(isa IN LISTS THRONG_ISAS)
    string(TOUPPER ${isa} upper)
    add_library(${name}_${isa} OBJECT ${ARGN})
    throng_configure_target(${name}_${isa})
    target_include_directories(${name}_${isa} SYSTEM PRIVATE ${THRONG_XSIMD_HEADERS})
    target_compile_definitions(${name}_${isa} PRIVATE THRONG_ISA=${isa} THRONG_ISA_${upper})
    target_compile_options(${name}_${isa} PRIVATE ${flags_${isa}} ${common_flags})
    target_sources(${owner} PRIVATE $<TARGET_OBJECTS:${name}_${isa}>)
    set_property(GLOBAL APPEND PROPERTY THRONG_KERNELS_${owner}_${isa} ${name}_${isa})
  endforeach()
endfunction()

add_library(throng_simd STATIC target.cpp)
throng_configure_target(throng_simd)

add_subdirectory(animation)
add_subdirectory(avoidance)
add_subdirectory(collision)
add_subdirectory(contacts)
add_subdirectory(drawing)
add_subdirectory(effects)
add_subdirectory(mask)
add_subdirectory(movement)
add_subdirectory(navigation)
add_subdirectory(spatial)
add_subdirectory(world)
