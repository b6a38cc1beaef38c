NVCC ?= nvcc
NVCCFLAGS = -O2 -arch=sm_75

all: reverse

%: %.cu
	$(NVCC) $(NVCCFLAGS) $< -o $@

clean:
	rm -f reverse
