# Options for Emscripten. Every browser that has SIMD128 has the other extensions too.
add_compile_options(-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -fwasm-exceptions)
add_link_options(-fwasm-exceptions -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1048576)

# Linking above -O1 runs Binaryen's optimiser, and conda-forge's is too old for its Emscripten.
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
add_compile_options(-O3)
add_link_options(-O1)
