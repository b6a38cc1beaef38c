#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>
#include <values.h>

static int byTens(const void* a, const void* b) {
    return *(const int*)a / 10 - *(const int*)b / 10;
}

static void mapFiles(void) {
    int file = open("out/mapped", O_RDWR | O_CREAT | O_TRUNC, 0644);
    if (file < 0 || ftruncate(file, 80000) != 0) err(1, "out/mapped");
    char* shared = mmap(NULL, 80000, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    shared[69633] = 5;
    munmap(shared, 80000);
    char* own = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 69632);
    own[1] += 2;
    const char* again = mmap(NULL, 80000, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    char* zeros = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(zeros, 4096);
    printf("mapped %d %d %d %d\n", own[1], again[69633], ++zeros[5000],
           mmap(NULL, 10, PROT_READ, MAP_PRIVATE, -1, 0) == MAP_FAILED);
}

static void useExtensions(void) {
    char* text;
    if (asprintf(&text, "a,,%x;rest", ntohl(0x11223344)) < 0) errx(1, "no memory");
    char* rest = strndup(text, 11);
    for (char* word; (word = strsep(&rest, ","));) printf("[%s]", word);
    printf(" %s %d %d %d %d", strcasestr(text, "RES"), !strcasestr(text, "z"), roundup(MAX(5, 2), 4),
           MAXFLOAT > 1e38, times(NULL) >= 0 && sysconf(_SC_CLK_TCK) == 100);
    setenv("HABIT", "first", 1);
    setenv("HABIT", "second", 0);
    struct timespec now;
    memset(&now, 255, sizeof now);
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    printf(" %s %d %d %d %d\n", getenv("HABIT"), (int)sizeof now.tv_nsec, now.tv_nsec >= 0,
           (int)((uintptr_t)memalign(64, 10) % 64), !realpath("out/none", NULL) + !!realpath("out", NULL));
}

void useLibrary(void) {
    printf("rand %d %d", rand(), RAND_MAX);
    srand(4000000000u);
    printf(" %d", rand());
    srand(42);
    for (int i = 0; i < 1000; ++i) rand();
    unsigned seed = 5;
    printf(" %d %d\n", (int)random(), rand_r(&seed));
    printf("drand48 %.3e", drand48());
    srand48(9);
    printf(" %.15f", drand48());
    printf(" %d\n", (int)lrand48());

    int numbers[] = {31, 12, 35, 17, 10, 33, 19, 30, 15, 38, 11};
    qsort(numbers, 11, sizeof(int), byTens);
    for (int i = 0; i < 11; ++i) printf("%d ", numbers[i]);
    printf("%zu %lld %g %.2Lf %f\n", sizeof numbers, 1LL << 40, 1e-7, 2.5L, M_PI);

    struct timeval start, end, between;
    struct rusage usage;
    gettimeofday(&start, NULL);
    usleep(2000);
    gettimeofday(&end, NULL);
    timersub(&end, &start, &between);
    printf("time %d %d %d %d %d\n", start.tv_sec * 1000000 > 1e15, between.tv_sec + between.tv_usec > 0,
           (int)CLOCKS_PER_SEC, getrusage(RUSAGE_SELF, &usage), (int)sysconf(_SC_PAGESIZE));

    volatile char large[6 << 20];
    large[0] = 1;
    char* aligned;
    int failed = posix_memalign((void**)&aligned, 256, 1000);
    printf("memory %d %d", large[0] + failed, (int)((uintptr_t)aligned % 256));
    aligned[999] = 7;
    aligned = realloc(aligned, 5000);
    printf(" %d\n", aligned[999]);
    free(aligned);

    mkdir("out", 0755);
    FILE* file = fopen("out/bytes", "w+");
    fputs("a\nb\x1A" "c\r\n", file);
    printf("file %d", (int)ftell(file));
    rewind(file);
    char* line = NULL;
    size_t room = 0;
    for (int length; (length = (int)getline(&line, &room, file)) > 0;) printf(" %d", length);
    printf("\n");
    free(line);
    fclose(file);
    mapFiles();
    useExtensions();
}
