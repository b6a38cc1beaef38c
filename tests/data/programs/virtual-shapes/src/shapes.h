#pragma once
#include <vector>
enum class Op { Half, Negate };
std::vector<float> areas(int n, Op op);
