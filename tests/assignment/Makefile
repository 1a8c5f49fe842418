NVCC = nvcc

smooth: main.o kernel.o
	$(NVCC) $^ -o $@

%.o: %.cu smooth.h
	$(NVCC) -O2 -c $<
