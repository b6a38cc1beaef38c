#include <cmath>
#include <iostream>
#include "shapes.h"

int main() {
    const int n = 100;
    auto h = areas(n, Op::Half), g = areas(n, Op::Negate);
    int bad = 0;
    for (int i = 0; i < n; i++) {
        double a = i % 3 ? i * 2.0 : M_PI * i * i;
        bad += !(std::abs(h[i] - a / 2) <= 1e-5 * a && std::abs(g[i] + a) <= 1e-5 * a);
    }
    std::cout << n << " shapes, " << bad << " wrong\n" << (bad ? "FAIL" : "PASS") << "\n";
    return bad != 0;
}
