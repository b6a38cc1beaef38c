blur: blur.cu check.h
	nvcc -O2 -o blur blur.cu

clean:
	rm -f blur
