# A SystemC platform in which a processor drives the wafer through a TLM-2.0 socket.
cmake_minimum_required(VERSION 3.25)
project(tlm_platform LANGUAGES CXX)

find_package(wafersim 0.1 REQUIRED)

add_executable(platform platform.cpp)
# wafersim::study has the machine presets.
target_link_libraries(platform PRIVATE wafersim::tlm wafersim::study)
