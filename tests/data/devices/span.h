#ifndef MY_SPAN_H
#define MY_SPAN_H
// My own little span, since we may not use the standard library.
template <typename T>
struct Span {
    T* first;
    int count;
    __device__ T* begin() const { return first; }
    __device__ T* end() const { return first + count; }
    __device__ T& operator[](int k) const { return first[k]; }
    __device__ Span drop(int k) const { return {first + k, count - k}; }
};
template <typename T, int N>
__device__ Span<T> spanOf(T (&a)[N]) {
    return {a, N};
}
#endif
