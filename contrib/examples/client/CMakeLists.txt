cmake_minimum_required(VERSION 3.25)
project(dock CXX)

find_package(weft REQUIRED)
add_executable(dock dock.cpp)
target_link_libraries(dock weft::client)
