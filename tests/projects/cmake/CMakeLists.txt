cmake_minimum_required(VERSION 3.18)
project(lab LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(stencil STATIC ../sources/stencil.cu ../sources/weights.cu)
set_target_properties(stencil PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "75;86"
                      CUDA_STANDARD 17)
target_link_libraries(stencil PUBLIC CUDA::cudart)

add_executable(lab ../sources/main.cpp)
target_compile_definitions(lab PRIVATE WEIGHT=10)
target_link_libraries(lab PRIVATE stencil)
