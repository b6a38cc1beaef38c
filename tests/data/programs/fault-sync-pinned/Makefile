CUDA_HOME ?= /usr/local/cuda
TARGET = chunks

$(TARGET): $(TARGET).o
	g++ -o $@ $^ -L$(CUDA_HOME)/lib64 -lcudart

%.o: %.cu
	$(CUDA_HOME)/bin/nvcc -O3 -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall -c $<

clean:
	rm -f $(TARGET) *.o
