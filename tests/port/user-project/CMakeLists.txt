cmake_minimum_required(VERSION 3.13)
project(solver C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(VMON REQUIRED IMPORTED_TARGET vmon)

add_executable(solver solver.c)
target_link_libraries(solver PkgConfig::VMON)
