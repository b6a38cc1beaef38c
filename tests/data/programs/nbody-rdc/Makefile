CUDA_HOME ?= /usr/local/cuda
NVCC := $(CUDA_HOME)/bin/nvcc
ARCH := -arch=sm_75

nbody: main.o dlink.o libphys.a
	g++ -o $@ main.o dlink.o -L. -lphys -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudadevrt -lcudart
libphys.a: force.o sim.o
	ar rcs $@ $^
dlink.o: force.o sim.o
	$(NVCC) $(ARCH) -dlink $^ -o $@
%.o: %.cu nbody.h
	$(NVCC) $(ARCH) -O2 -Xcompiler -fPIC -dc $< -o $@
main.o: main.cpp nbody.h
	g++ -O2 -Wall -I$(CUDA_HOME)/include -c $<
clean:
	rm -f nbody *.o *.a
