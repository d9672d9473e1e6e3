# The header is copied, so that a cross-compiler sees it without the rest of the host's.
find_file(GECOR_DOCTEST doctest/doctest.h HINTS ${PROJECT_SOURCE_DIR}/build/doctest/usr/include
  PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
configure_file(${GECOR_DOCTEST} include/doctest/doctest.h COPYONLY)
add_library(gecor_doctest INTERFACE)
target_include_directories(gecor_doctest SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_definitions(gecor_doctest INTERFACE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)

add_library(gecor_test_main OBJECT main.cpp)
target_compile_options(gecor_test_main PRIVATE -O1)  # It takes long to compile, and little to run.
target_link_libraries(gecor_test_main PUBLIC gecor_doctest)

function(gecor_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE gecor_test_main gecor_engine)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

gecor_add_test(kernels_test kernels_test.cpp linear_test.cpp dispatch_test.cpp)
if(EMSCRIPTEN)  # tests/web tests the rest, through the package.
  target_compile_definitions(gecor_doctest INTERFACE
    DOCTEST_CONFIG_NO_POSIX_SIGNALS DOCTEST_CONFIG_NO_MULTITHREADING)
  # Debian's Emscripten would fetch a separate .wasm file by its path, which Node refuses.
  target_link_options(kernels_test PRIVATE -sSINGLE_FILE -sEXIT_RUNTIME)
  return()
endif()
gecor_add_test(renderer_test renderer_test.cpp)

add_library(gecor_test_support STATIC c_api.cpp ../fuzz/loader.cpp ../fuzz/text.cpp)
target_compile_definitions(gecor_test_support PUBLIC
  GECOR_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_include_directories(gecor_test_support PUBLIC . ../fuzz)
target_link_libraries(gecor_test_support PUBLIC gecor gecor_doctest gecor_engine)

foreach(name c_api_test loader_test threads_test memory_test)
  gecor_add_test(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE gecor_test_support)
endforeach()
if(GECOR_SANITIZE OR CMAKE_CROSSCOMPILING)
  set_tests_properties(loader_test PROPERTIES ENVIRONMENT GECOR_DAMAGE_STRIDE=1009)
endif()

if(NOT GECOR_SANITIZE)
  add_test(NAME package_test COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DNM=${CMAKE_NM}
    -DTOOLCHAIN=${CMAKE_TOOLCHAIN_FILE} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/test.cmake)
endif()

# Runs the kernels on an emulated CPU, where dispatch must find exactly `sets`.
function(gecor_test_on_cpu cpu sets)
  add_test(NAME kernels_on_${cpu} COMMAND ${ARGN} -cpu ${cpu} $<TARGET_FILE:kernels_test>)
  set_tests_properties(kernels_on_${cpu} PROPERTIES ENVIRONMENT "GECOR_EXPECTED_SETS=${sets}")
endfunction()

if(GECOR_AARCH64 AND CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu)
  gecor_test_on_cpu(cortex-a53 "portable, neon" ${CMAKE_CROSSCOMPILING_EMULATOR})
  gecor_test_on_cpu(max "portable, neon, neon-dotprod" ${CMAKE_CROSSCOMPILING_EMULATOR})
endif()

if(NOT GECOR_X86_64 OR GECOR_SANITIZE)  # qemu cannot map the sanitizers' memory.
  return()
endif()

find_program(GECOR_QEMU qemu-x86_64)
if(NOT GECOR_QEMU)
  message(STATUS "Not testing on older CPUs: install qemu-user")
else()
  gecor_test_on_cpu(Nehalem "portable" ${GECOR_QEMU})
  gecor_test_on_cpu(Haswell "portable, avx2" ${GECOR_QEMU})
endif()

find_path(GECOR_SIMDE simde/x86/avx512.h)
if(NOT GECOR_SIMDE)
  message(STATUS "Not simulating AVX-512 and AVX-VNNI: install libsimde-dev")
  return()
endif()

# The AVX-512 and AVX-VNNI sources again, without their flags, and with SIMDe in place of <immintrin.h>.
get_target_property(kernels gecor_kernels SOURCE_DIR)
add_executable(simulated_x86_test kernels_test.cpp linear_test.cpp
  ${kernels}/../layers/linear.cpp ${kernels}/portable.cpp
  ${kernels}/avx512.cpp ${kernels}/avx512vnni.cpp ${kernels}/avxvnni.cpp)
target_include_directories(simulated_x86_test PRIVATE simde ${kernels}/..)
target_include_directories(simulated_x86_test SYSTEM PRIVATE ${GECOR_SIMDE})
target_compile_definitions(simulated_x86_test PRIVATE GECOR_SIMULATE_X86)
# Optimising vectors four times as wide as the registers would take minutes.
target_compile_options(simulated_x86_test PRIVATE -O0 -Wno-psabi)
target_link_libraries(simulated_x86_test PRIVATE gecor_test_main)
add_test(NAME simulated_x86_test COMMAND simulated_x86_test)
