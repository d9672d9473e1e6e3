# libgecor, and what is installed with it: the header, the default model and its credits, and the
# files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(gecor csrc/api/c.cpp $<TARGET_OBJECTS:gecor_engine> $<TARGET_OBJECTS:gecor_kernels>)
add_library(gecor::gecor ALIAS gecor)
target_compile_definitions(gecor PRIVATE GECOR_VERSION="${PROJECT_VERSION}")
target_include_directories(gecor PRIVATE csrc PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/csrc/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(gecor PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# A C program that links the static library must be told of the C++ runtime.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM runtime PREPEND -l REGEX "^[^/-]")
list(APPEND runtime ${CMAKE_THREAD_LIBS_INIT})
target_link_libraries(gecor PRIVATE ${runtime})

if(BUILD_SHARED_LIBS)
  # Hidden visibility alone would leave the standard library's templates exported.
  if(APPLE)
    target_link_options(gecor PRIVATE "LINKER:-exported_symbol,_gecor_*")
  else()
    target_link_options(gecor PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/gecor.map")
  endif()
else()
  list(JOIN runtime " " pc_runtime)
endif()

set(model_dir ${CMAKE_INSTALL_DATADIR}/gecor)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gecor)
install(TARGETS gecor EXPORT gecor-targets)
install(FILES csrc/include/gecor.h TYPE INCLUDE)
install(FILES gecor_infer/default.gguf gecor_infer/CREDITS.md LICENSE DESTINATION ${model_dir})

configure_package_config_file(cmake/gecor-config.cmake.in gecor-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS model_dir)
write_basic_package_version_file(gecor-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT gecor-targets NAMESPACE gecor:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/gecor-config.cmake
  ${PROJECT_BINARY_DIR}/gecor-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the file itself, so that the installed tree can move.
foreach(dir LIBDIR INCLUDEDIR DATADIR)
  file(RELATIVE_PATH pc_${dir} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${dir}})
endforeach()
configure_file(cmake/gecor.pc.in gecor.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gecor.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
