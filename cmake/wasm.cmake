# Options for Emscripten. Every browser that has SIMD128 has the other extensions too.
add_compile_options(-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -fwasm-exceptions)
add_link_options(-fwasm-exceptions -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1048576)

# A page must download the code, so only the kernels, where the time goes, get -O3. With -Os,
# Debian's Emscripten makes a module that is larger, and ten times slower.
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options(-O2 -fno-unroll-loops)
# Linking above -O1 runs Binaryen's optimiser, and conda-forge's is too old for its Emscripten.
add_link_options(-O1)
