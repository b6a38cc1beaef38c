// A recursive-descent calculator. Each thread evaluates one formula at its own x.
//@ param n = 240 in 1..5000
//@ in x: int[n] = i * 5 % 23
//@ out y: long[n]
//@ run calc: calc<<<(n + 47) / 48, 48>>>(x, y, n)
__device__ const char *formulas[] = {
    "1+2*x", "(x+3)*(x-4)", "-x*-(7-x)", "100000*100000/(x+1)", "x % 5 - (2*(x - 9))", "42", "x!/(1+x)",
};

struct Parser {
    const char *p;
    long long x;
    __device__ char peek() { while (*p == ' ') ++p; return *p; }
    __device__ long long sum();
    __device__ long long product();
    __device__ long long atom();
};

__device__ long long factorial(int k) { return k < 2 ? 1 : k * factorial(k - 1); }

__device__ long long Parser::atom() {
    long long v = 0;
    switch (peek()) {
    case '-': ++p; return -atom();
    case '(': ++p; v = sum(); ++p; break;
    case 'x': ++p; v = x; break;
    default: while (*p >= '0' && *p <= '9') v = v * 10 + (*p++ - '0');
    }
    if (peek() == '!') ++p, v = factorial(v % 6);
    return v;
}
__device__ long long Parser::product() {
    long long v = atom();
    for (;;) switch (peek()) {
        case '*': ++p; v *= atom(); continue;
        case '/': ++p; v /= atom(); continue;
        case '%': ++p; v %= atom(); continue;
        default: return v;
    }
}
__device__ long long Parser::sum() {
    long long v = product();
    for (char c; (c = peek()) == '+' || c == '-';) { ++p; v += c == '+' ? product() : -product(); }
    return v;
}

__global__ void calc(const int *x, long long *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = Parser{formulas[i % (sizeof formulas / sizeof *formulas)], x[i]}.sum();
}
