# posefield-bench. Each bench/NAME_bench.c defines bench_NAME, which prints its rows.

find_package(Threads REQUIRED)
pkg_search_module(CBLAS REQUIRED IMPORTED_TARGET openblas cblas blas)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
set(bench_groups ${bench_sources})
list(FILTER bench_groups INCLUDE REGEX "_bench\\.c$")
list(TRANSFORM bench_groups REPLACE ".*/(.*)_bench\\.c" "GROUP(\\1)\n")
string(JOIN "" bench_groups ${bench_groups})
file(CONFIGURE OUTPUT bench_groups.h CONTENT "${bench_groups}")

add_executable(posefield-bench ${bench_sources})
target_include_directories(posefield-bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(posefield-bench PRIVATE test_support PkgConfig::CBLAS Threads::Threads)
