#include <cmath>
#include <cstdio>
#include <random>
#include <vector>
#include "nbody.h"

int main() {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || !count) { puts("no GPU"); return 1; }
    const int n = 300;
    std::mt19937 g(7);
    std::uniform_real_distribution<float> u(-1, 1);
    std::vector<float4> b(n);
    std::vector<float3> a(n);
    for (auto &p : b) p = {u(g), u(g), u(g), 1.0f / n};
    auto pairs = accelerations(b.data(), a.data(), n, {2.0f, 0.01f});
    bool ok = pairs == n * n;
    for (int i = 0; i < n; i++) {
        double x = 0, y = 0, z = 0;
        for (auto &p : b) {
            double dx = p.x - b[i].x, dy = p.y - b[i].y, dz = p.z - b[i].z;
            double s = 2.0 * p.w * std::pow(dx*dx + dy*dy + dz*dz + 0.01, -1.5);
            x += s*dx; y += s*dy; z += s*dz;
        }
        ok &= std::hypot(x - a[i].x, y - a[i].y, z - a[i].z) < 1e-3;
    }
    printf("%llu interactions\n%s\n", pairs, ok ? "PASS" : "FAIL");
    return !ok;
}
