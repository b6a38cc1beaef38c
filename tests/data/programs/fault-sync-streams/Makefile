stages: stages.cu
	nvcc -o stages stages.cu

clean:
	rm -f stages
