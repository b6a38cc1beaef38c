CFLAGS = -std=c99 -O2 -Wall
LDLIBS = -lOpenCL
reduce: reduce.o clutil.o
clean:
	rm -f reduce *.o
