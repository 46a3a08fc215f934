# SPDX-License-Identifier: GPL-2.0-or-later
cmake_minimum_required(VERSION 3.20)
project(ggml-products C CXX)

add_subdirectory("${GGML_SOURCE}" ggml EXCLUDE_FROM_ALL)
# ggml asks for C++17, in which clang 22 refuses its SpacemiT back end.
target_compile_features(ggml-cpu PRIVATE cxx_std_20)
target_compile_options(ggml-cpu PRIVATE -w)

add_executable(ggml-products products.cc)
target_compile_features(ggml-products PRIVATE cxx_std_20)
target_link_libraries(ggml-products ggml)
if(CMAKE_CROSSCOMPILING)
  target_link_options(ggml-products PRIVATE -static)
endif()
