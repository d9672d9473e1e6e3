# One object file for each instruction set, and the code that picks among them at run time.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" GECOR_X86_64)
check_cxx_symbol_exists(__aarch64__ "" GECOR_AARCH64)

add_library(gecor_kernels OBJECT dispatch.cpp portable.cpp)
target_include_directories(gecor_kernels PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/..>)
target_compile_features(gecor_kernels PUBLIC cxx_std_17)
set_target_properties(gecor_kernels PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  INTERPROCEDURAL_OPTIMIZATION OFF)

# Every product must fuse with its sum, or a row's last bits would depend on the shape of its tile.
# When tuning for some CPUs, GCC declines to fuse in narrow loops unless told otherwise.
# Clang's "fast" fuses only where no branch, such as a sanitizer's, falls between the two; its "on"
# fuses every such expression.
target_compile_options(gecor_kernels PRIVATE
  -ffp-contract=$<IF:$<CXX_COMPILER_ID:GNU>,fast,on>
  $<$<CXX_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)

function(gecor_add_instruction_set source)
  target_sources(gecor_kernels PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

if(GECOR_X86_64)
  set(avx512_flags -mfma -mavx512f -mavx512bw -mavx512vl)
  gecor_add_instruction_set(avx2.cpp -mfma -mavx2)
  gecor_add_instruction_set(avxvnni.cpp -mfma -mavx2 -mavxvnni)
  gecor_add_instruction_set(avx512.cpp ${avx512_flags})
  gecor_add_instruction_set(avx512vnni.cpp ${avx512_flags} -mavx512vnni)
elseif(GECOR_AARCH64)
  gecor_add_instruction_set(neon.cpp)
  gecor_add_instruction_set(neon_dotprod.cpp -march=armv8.2-a+dotprod)
elseif(EMSCRIPTEN)
  gecor_add_instruction_set(simd128.cpp -O3 -funroll-loops)
endif()
