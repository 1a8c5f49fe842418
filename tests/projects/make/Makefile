# As a course might hand it out: a static library, device code across files, and g++ for the rest.
CUDA_PATH = /nonexistent/cuda
NVCC = $(CUDA_PATH)/bin/nvcc
NVCCFLAGS = -O3 -std=c++14 -gencode arch=compute_70,code=sm_70 -Xcompiler -Wall,-fPIC -lineinfo
CXXFLAGS = -O2 -std=c++11 -Wall -Werror -DWEIGHT=10 -I$(CUDA_PATH)/include
VPATH = ../sources

lab: main.o link.o libstencil.a
	$(CXX) main.o link.o -L. -lstencil -L$(CUDA_PATH)/lib64 -lcudart -o $@

link.o: stencil.o weights.o
	$(NVCC) $(NVCCFLAGS) -dlink $^ -o $@

libstencil.a: stencil.o weights.o
	$(AR) rcs $@ $^

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -MMD -MP -dc $<

-include $(wildcard *.d)
