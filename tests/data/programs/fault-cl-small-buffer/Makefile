squares: main.c clutil.c
	gcc -g -Wall -o $@ $^ -lOpenCL
clean:
	rm -f squares
