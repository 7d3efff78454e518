# libposefield: everything that needs no display.

pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

set(library_patterns base math rig field track perform learn scene formats)
list(TRANSFORM library_patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS ${library_patterns})

add_library(posefield STATIC ${library_sources})
add_library(posefield::posefield ALIAS posefield)
set_target_properties(posefield PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(posefield
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(posefield
  PRIVATE PkgConfig::LAPACKE PkgConfig::JSON_C ${MESHOPTIMIZER_LIBRARY} m)

include(${PROJECT_SOURCE_DIR}/src/math/lanes.cmake OPTIONAL)
