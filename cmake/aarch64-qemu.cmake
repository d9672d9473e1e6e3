# Cross-compiles for ARM64 Linux, and runs the tests under emulation:
#
#   apt-get install doctest-dev g++-aarch64-linux-gnu qemu-user
#   cmake -B build/arm -DGECOR_BUILD_TESTS=ON -DCMAKE_TOOLCHAIN_FILE=$PWD/cmake/aarch64-qemu.cmake
#   cmake --build build/arm && cd build/arm && ctest
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
