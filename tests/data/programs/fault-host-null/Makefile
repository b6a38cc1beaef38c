cube: cube.cu
	nvcc -o cube cube.cu

clean:
	rm -f cube
