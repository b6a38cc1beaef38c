NVCC ?= nvcc
dots: dots.cu
	$(NVCC) -O2 --default-stream per-thread -Xcompiler -fopenmp -o $@ $< -lgomp -lpthread
clean:
	rm -f dots
