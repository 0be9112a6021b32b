cmake_minimum_required(VERSION 3.25)
project(makespan CXX)

find_package(weft REQUIRED)
add_executable(makespan makespan.cpp)
target_link_libraries(makespan weft::planner)
