#pragma once

const int WIDTH = 512;
const int HEIGHT = 384;
const int LEVELS = 256;

// Both take pointers to the GPU's memory.
void countLevels(const int* image, int* counts);
void sumRows(const int* image, int* sums);
