cmake_minimum_required(VERSION 3.18)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(gecor VERSION ${version} LANGUAGES C CXX)

option(GECOR_BUILD_TESTS "Build the engine's tests" OFF)
option(GECOR_BUILD_FUZZERS "Build the libFuzzer programs, with Clang" OFF)
option(GECOR_WERROR "Treat warnings as errors" OFF)
set(GECOR_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${GECOR_WERROR}>:-Werror>)
if(GECOR_SANITIZE)
  # Left to itself, UBSan reports a fault and exits 0.
  add_compile_options(-fsanitize=${GECOR_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${GECOR_SANITIZE})
endif()
if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
endif()

find_package(Threads REQUIRED)
add_subdirectory(csrc/kernels)
if(GECOR_BUILD_FUZZERS)
  # Coverage leaves out the loops whose branches depend on sizes alone, the kernels' above all.
  add_compile_options(-fsanitize=fuzzer-no-link)
  set_source_files_properties(csrc/format/crc32.cpp csrc/layers/linear.cpp
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

file(GLOB engine_sources CONFIGURE_DEPENDS
  csrc/decode/*.cpp csrc/encoders/*.cpp csrc/format/*.cpp csrc/layers/*.cpp csrc/papers/*.cpp
  csrc/resolve/*.cpp csrc/text/*.cpp)
add_library(gecor_engine STATIC ${engine_sources} csrc/api/c_result.cpp $<TARGET_OBJECTS:gecor_kernels>)
target_include_directories(gecor_engine PUBLIC csrc csrc/include)
target_link_libraries(gecor_engine PUBLIC Threads::Threads)

if(SKBUILD)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_engine NO_EXTRAS
    csrc/api/python.cpp csrc/api/python_dialogue.cpp csrc/api/python_input.cpp)
  target_link_libraries(_engine PRIVATE gecor_engine)
  install(TARGETS _engine DESTINATION gecor_infer)
else()
  include(cmake/library.cmake)
endif()

if(GECOR_BUILD_TESTS)
  add_executable(kernel_benchmark benchmarks/kernels.cpp)
  target_link_libraries(kernel_benchmark PRIVATE gecor_engine)
endif()
if(GECOR_BUILD_TESTS OR GECOR_BUILD_FUZZERS)
  enable_testing()
  add_subdirectory(tests/engine)
endif()
if(GECOR_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
