//@ param n = 64 in 1..500
//@ in keys: int[n * 7] = (i * i * 13 + i * 5) % 97
//@ out sorted: int[n * 7]
//@ out height: int[n]
//@ run tree: treeSort<<<(n + 31) / 32, 32>>>(keys, sorted, height, n)
struct Node {
  int key;
  Node *child[2] = {nullptr, nullptr};
  __device__ Node(int k) : key(k) {}
};

class Buffer {
  int *data_ = nullptr;
  int size_ = 0, room_ = 0;
 public:
  Buffer() = default;
  Buffer(const Buffer &) = delete;
  __device__ Buffer(Buffer &&o) : data_(o.data_), size_(o.size_), room_(o.room_) { o.data_ = nullptr; }
  __device__ ~Buffer() { delete[] data_; }
  __device__ Buffer &operator<<(int v) {
    if (size_ == room_) {
      int *bigger = new int[room_ = room_ * 2 + 1];
      for (int k = 0; k < size_; k++) bigger[k] = data_[k];
      delete[] data_;
      data_ = bigger;
    }
    data_[size_++] = v;
    return *this;
  }
  __device__ int operator[](int k) const { return data_[k]; }
};

// Empties the tree into the buffer, in order, and returns its height.
__device__ int drain(Node *t, Buffer &into) {
  if (!t) return 0;
  int l = drain(t->child[0], into);
  into << t->key;
  int r = drain(t->child[1], into);
  delete t;
  return 1 + max(l, r);
}

__global__ void treeSort(const int *keys, int *sorted, int *height, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= n) return;
  Node *root = nullptr;
  for (int k = 0; k < 7; k++) {
    int key = keys[id * 7 + k];
    Node **slot = &root;
    while (*slot) slot = &(*slot)->child[key >= (*slot)->key];
    *slot = new Node(key);
  }
  Buffer b;
  height[id] = drain(root, b);
  Buffer moved(static_cast<Buffer &&>(b));
  for (int k = 0; k < 7; k++) sorted[id * 7 + k] = moved[k];
}
