NVCC = nvcc
LIBS = -lcurand -lm
mc: mc.cu
	$(NVCC) -O2 -DSEED=1234ULL -o mc mc.cu $(LIBS)
clean:
	rm -f mc
