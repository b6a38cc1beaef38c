#include "tests/support/support.h"

#include <iostream>

int main(int argc, char** argv) {
    const auto& suites = stridescope::test::suites();
    if (const auto named = suites.find(argc > 1 ? argv[1] : ""); named != suites.end()) {
        argv[1] = argv[0];
        return named->second(argc - 1, argv + 1);
    }
    std::cerr << "Usage: run_tests SUITE [FUNCTION]... The suites are:\n";
    for (const auto& [name, suite] : suites) {
        std::cerr << "  " << name << '\n';
    }
    return 2;
}
