cmake_minimum_required(VERSION 3.14...3.31)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/include/cuvet.h" version_line REGEX "^#define CUVET_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(cuvet VERSION ${version} LANGUAGES NONE)

# For add_subdirectory and FetchContent. `make install` writes the package for find_package.
add_library(cuvet INTERFACE)
add_library(cuvet::cuvet ALIAS cuvet)
target_include_directories(cuvet INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
# With -isystem, gcc would not warn of a dropped status. CMake 3.23 and 3.25 added these properties.
set_target_properties(cuvet PROPERTIES IMPORTED_NO_SYSTEM TRUE EXPORT_NO_SYSTEM TRUE)

# A static library that is exported must find its private dependencies in some export set too.
option(CUVET_INSTALL "Install cuvet beside the project that uses it" ON)
if(CUVET_INSTALL)
  set(VERSION ${version})
  configure_file(tools/package/cuvet-config-version.cmake.in cuvet-config-version.cmake @ONLY)
  install(DIRECTORY include/ DESTINATION include)
  install(TARGETS cuvet EXPORT cuvet)
  install(EXPORT cuvet NAMESPACE cuvet:: FILE cuvet-config.cmake DESTINATION share/cmake/cuvet)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cuvet-config-version.cmake" DESTINATION share/cmake/cuvet)
endif()
