// Assignment 6: group-by with Thrust
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <random>

struct Above {
    int64_t limit;
    __host__ __device__ bool operator()(int64_t v) const { return v > limit; }
};

int main()
{
    const size_t n = 3000;
    std::default_random_engine gen(1234);
    std::uniform_int_distribution<int> store(0, 7), qty(1, 40);
    std::uniform_int_distribution<int64_t> cents(99, 2500000);
    thrust::host_vector<int> hs(n);
    thrust::host_vector<int64_t> hq(n), hp(n);
    for (size_t i = 0; i < n; ++i) { hs[i] = store(gen); hq[i] = qty(gen); hp[i] = cents(gen); }

    thrust::device_vector<int> s = hs, keys(8);
    thrust::device_vector<int64_t> q = hq, p = hp, rev(n), tot(8), run(8);
    thrust::transform(q.begin(), q.end(), p.begin(), rev.begin(), thrust::multiplies<int64_t>());
    std::cout << "orders over $500k: " << thrust::count_if(rev.begin(), rev.end(), Above{50000000}) << "\n";
    std::cout << "largest order is #" << (thrust::max_element(rev.begin(), rev.end()) - rev.begin()) << "\n";

    thrust::sort_by_key(s.begin(), s.end(), rev.begin());
    auto ends = thrust::reduce_by_key(s.begin(), s.end(), rev.begin(), keys.begin(), tot.begin());
    long groups = ends.first - keys.begin();
    thrust::inclusive_scan(tot.begin(), tot.begin() + groups, run.begin());
    int64_t all = thrust::reduce(rev.begin(), rev.end());
    for (long g = 0; g < groups; ++g) {
        int k = keys[g];
        int64_t t = tot[g], r = run[g];
        std::cout << "store " << k << std::setfill(' ') << std::setw(12) << t / 100 << '.'
                  << std::setfill('0') << std::setw(2) << t % 100 << "  cumulative "
                  << std::fixed << std::setprecision(1) << 100.0 * r / all << "%\n";
    }
    return 0;
}
