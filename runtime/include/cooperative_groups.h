// These are the cooperative groups: the grid, the block, its tiles and sets of lanes within one warp.
#pragma once

#ifdef STRIDESCOPE_PROGRAM
// The runtime library knows by this name that a kernel needs a cooperative launch.
static __device__ unsigned __stridescope_arrivals;
#else
#define __SS_NO_GRID_SYNC \
    __attribute__((unavailable("a kernel file has no cooperative launch, so the grid cannot " \
                               "synchronize; split the kernel in two at this point")))
#endif

namespace cooperative_groups {

namespace __detail {

__SS_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__SS_DEVICE unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
__SS_DEVICE unsigned blockRank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
// This is the mask of the aligned run of lanes that holds the calling one.
__SS_DEVICE unsigned tileMask(unsigned size) { return ~0u >> (32 - size) << (lane() & -size); }

enum class Shuffle { Index, Up, Down, Xor };

// A value of any type travels one word at a time.
template <Shuffle _Kind, class _Type>
__SS_DEVICE _Type shuffle(unsigned mask, _Type value, unsigned operand, int width = 32) {
    unsigned words[(sizeof(_Type) + 3) / 4] = {};
    __builtin_memcpy(words, (const void*)&value, sizeof(_Type));
#pragma unroll
    for (unsigned& word : words) {
        if constexpr (_Kind == Shuffle::Index)
            word = __shfl_sync(mask, word, operand, width);
        else if constexpr (_Kind == Shuffle::Up)
            word = __shfl_up_sync(mask, word, operand, width);
        else if constexpr (_Kind == Shuffle::Down)
            word = __shfl_down_sync(mask, word, operand, width);
        else
            word = __shfl_xor_sync(mask, word, operand, width);
    }
    __builtin_memcpy((void*)&value, words, sizeof(_Type));
    return value;
}

} // namespace __detail

// Every group within a block converts to this one, and hides its members with cheaper ones.
struct thread_group {
    // The whole block has no mask.
    unsigned __mask;

    __SS_DEVICE explicit thread_group(unsigned mask) : __mask(mask) {}
    __SS_DEVICE void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
    __SS_DEVICE unsigned size() const { return __mask ? __popc(__mask) : __detail::blockSize(); }
    __SS_DEVICE unsigned num_threads() const { return size(); }
    __SS_DEVICE unsigned thread_rank() const {
        return __mask ? __popc(__mask & ((1u << __detail::lane()) - 1)) : __detail::blockRank();
    }
};

struct thread_block : thread_group {
    __SS_DEVICE thread_block() : thread_group(0) {}
    static __SS_DEVICE void sync() { __syncthreads(); }
    static __SS_DEVICE unsigned size() { return __detail::blockSize(); }
    static __SS_DEVICE unsigned num_threads() { return size(); }
    static __SS_DEVICE unsigned thread_rank() { return __detail::blockRank(); }
    static __SS_DEVICE dim3 group_index() { return blockIdx; }
    static __SS_DEVICE dim3 thread_index() { return threadIdx; }
    static __SS_DEVICE dim3 group_dim() { return blockDim; }
    static __SS_DEVICE dim3 dim_threads() { return blockDim; }
};

struct grid_group {
#ifdef STRIDESCOPE_PROGRAM
    // The arrivals of each round add up to 2^31, so its last one flips the top bit.
    __SS_DEVICE void sync() const {
        __syncthreads();
        if (__detail::blockRank() == 0) {
            __threadfence();
            unsigned share = block_rank() == 0 ? 0x80000000u - (num_blocks() - 1) : 1;
            unsigned before = atomicAdd(&__stridescope_arrivals, share);
            while ((before ^ *(volatile unsigned*)&__stridescope_arrivals) >> 31 == 0) {}
            __threadfence();
        }
        __syncthreads();
    }
    static __SS_DEVICE bool is_valid() { return true; }
#else
    __device__ void sync() const __SS_NO_GRID_SYNC;
    static __SS_DEVICE bool is_valid() { return false; }
#endif
    static __SS_DEVICE unsigned long long num_blocks() {
        return 1ull * gridDim.x * gridDim.y * gridDim.z;
    }
    static __SS_DEVICE unsigned long long block_rank() {
        return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __SS_DEVICE unsigned long long size() { return num_blocks() * __detail::blockSize(); }
    static __SS_DEVICE unsigned long long num_threads() { return size(); }
    static __SS_DEVICE unsigned long long thread_rank() {
        return block_rank() * __detail::blockSize() + __detail::blockRank();
    }
    static __SS_DEVICE dim3 block_index() { return blockIdx; }
    static __SS_DEVICE dim3 group_dim() { return gridDim; }
    static __SS_DEVICE dim3 dim_blocks() { return gridDim; }
};

// The lanes of this group need not be neighbours, so ranks are translated to lanes and back.
struct coalesced_group : thread_group {
    unsigned __metaRank, __metaSize;

    __SS_DEVICE explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned count = 1)
        : thread_group(mask), __metaRank(rank), __metaSize(count) {}
    __SS_DEVICE void sync() const { __syncwarp(__mask); }
    __SS_DEVICE unsigned size() const { return __popc(__mask); }
    __SS_DEVICE unsigned num_threads() const { return size(); }
    __SS_DEVICE unsigned thread_rank() const {
        return __popc(__mask & ((1u << __detail::lane()) - 1));
    }
    __SS_DEVICE unsigned meta_group_rank() const { return __metaRank; }
    __SS_DEVICE unsigned meta_group_size() const { return __metaSize; }

    template <class _Type> __SS_DEVICE _Type shfl(_Type value, unsigned rank) const {
        unsigned lane = __fns(__mask, 0, rank % size() + 1);
        return __detail::shuffle<__detail::Shuffle::Index>(__mask, value, lane);
    }
    template <class _Type> __SS_DEVICE _Type shfl_up(_Type value, unsigned delta) const {
        return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
    }
    template <class _Type> __SS_DEVICE _Type shfl_down(_Type value, unsigned delta) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }
    __SS_DEVICE int any(int predicate) const { return __any_sync(__mask, predicate); }
    __SS_DEVICE int all(int predicate) const { return __all_sync(__mask, predicate); }
    __SS_DEVICE unsigned __ranks(unsigned lanes) const {
        unsigned ranks = 0, bit = 1;
        for (unsigned rest = __mask; rest; rest &= rest - 1, bit <<= 1)
            ranks |= (lanes & rest & -rest) ? bit : 0;
        return ranks;
    }

#define __SS_GROUP_VOTES \
    __SS_DEVICE unsigned ballot(int predicate) const { \
        return __ranks(__ballot_sync(__mask, predicate)); \
    } \
    template <class _Type> __SS_DEVICE unsigned match_any(_Type value) const { \
        return __ranks(__match_any_sync(__mask, value)); \
    } \
    template <class _Type> __SS_DEVICE unsigned match_all(_Type value, int& agreed) const { \
        return __ranks(__match_all_sync(__mask, value, &agreed)); \
    }
    __SS_GROUP_VOTES
};

template <unsigned _Size, bool _IsWide = (_Size > 32)> struct __tile : coalesced_group {
    static_assert(__builtin_popcount(_Size) == 1, "the size of a tile must be a power of two");

    __SS_DEVICE __tile(unsigned rank, unsigned count)
        : coalesced_group(_Size == 32 ? ~0u : __detail::tileMask(_Size), rank, count) {}
    static __SS_DEVICE constexpr unsigned size() { return _Size; }
    static __SS_DEVICE constexpr unsigned num_threads() { return _Size; }
    static __SS_DEVICE unsigned thread_rank() { return __detail::lane() % _Size; }
    __SS_DEVICE unsigned __ranks(unsigned lanes) const {
        return (lanes & __mask) >> (__detail::lane() & -_Size);
    }

#define __SS_TILE_SHUFFLE(name, kind) \
    template <class _Type> __SS_DEVICE _Type name(_Type value, unsigned operand) const { \
        return __detail::shuffle<__detail::Shuffle::kind>(__mask, value, operand, _Size); \
    }
    __SS_TILE_SHUFFLE(shfl, Index) __SS_TILE_SHUFFLE(shfl_xor, Xor)
    __SS_TILE_SHUFFLE(shfl_up, Up) __SS_TILE_SHUFFLE(shfl_down, Down)
    __SS_GROUP_VOTES
};

// The warps of a wider tile meet at a barrier of their own, and share values in shared memory.
template <unsigned _Size> struct __tile<_Size, true> {
    static_assert(__builtin_popcount(_Size) == 1, "the size of a tile must be a power of two");
    unsigned __metaRank, __metaSize;

    static __SS_DEVICE constexpr unsigned size() { return _Size; }
    static __SS_DEVICE constexpr unsigned num_threads() { return _Size; }
    static __SS_DEVICE unsigned thread_rank() { return __detail::blockRank() % _Size; }
    __SS_DEVICE unsigned meta_group_rank() const { return __metaRank; }
    __SS_DEVICE unsigned meta_group_size() const { return __metaSize; }

    // Tiles are numbered as a binary tree, and a block has 15 barriers beside its own.
    static __SS_DEVICE void sync() {
        unsigned all = __detail::blockSize() > 512 ? 1024 : 512;
        if (_Size == 64 && all == 1024)
            __assertfail("tiles of 64 threads need a block of at most 512 in the simulator", "", 0, "", 1);
        asm volatile("bar.sync %0, %1;" :: "r"((all + __detail::blockRank()) / _Size), "n"(_Size) : "memory");
    }
    // Combines the values of the tile's warps from `first` up to `end`, of which one lane gives each.
    template <class _Type, class _Combine>
    static __SS_DEVICE _Type __across(_Type value, bool gives, unsigned first, unsigned end, _Combine combine) {
        __shared__ __attribute__((aligned(alignof(_Type)))) char tile[32 * sizeof(_Type)];
        _Type* values = (_Type*)tile + __detail::blockRank() / _Size * (_Size / 32);
        if (gives)
            values[thread_rank() / 32] = value;
        sync();
        for (unsigned warp = first; warp < end; ++warp)
            value = warp == first ? values[warp] : combine(value, values[warp]);
        sync();
        return value;
    }
    template <class _Type> static __SS_DEVICE _Type shfl(_Type value, unsigned rank) {
        rank %= _Size;
        return __across(value, thread_rank() == rank, rank / 32, rank / 32 + 1, [](_Type a, _Type) { return a; });
    }
    static __SS_DEVICE int any(int predicate) {
        return __across(__any_sync(~0u, predicate), __detail::lane() == 0, 0, _Size / 32,
            [](int a, int b) { return a | b; });
    }
    static __SS_DEVICE int all(int predicate) { return !any(!predicate); }
};
// It is no alias, because a user's template may deduce its parent.
template <unsigned _Size, class _Parent = void> struct thread_block_tile : __tile<_Size> {
    __SS_DEVICE thread_block_tile(const __tile<_Size>& tile) : __tile<_Size>(tile) {}
};
// Older GPUs need this room for wide tiles.
template <unsigned _BlockSize = 1024> struct block_tile_memory {};

__SS_DEVICE grid_group this_grid() { return {}; }
__SS_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _BlockSize>
__SS_DEVICE thread_block this_thread_block(block_tile_memory<_BlockSize>&) { return {}; }
__SS_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__SS_DEVICE thread_block_tile<1> this_thread() { return __tile<1>{__detail::blockRank(), __detail::blockSize()}; }

template <unsigned _Size, class _Parent>
__SS_DEVICE thread_block_tile<_Size> tiled_partition(const _Parent& parent) {
    return __tile<_Size>{parent.thread_rank() / _Size, (parent.size() + _Size - 1) / _Size};
}

template <class _Label>
__SS_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, _Label label) {
    unsigned mask = __match_any_sync(parent.__mask, label), first = __ffs(mask) - 1;
    unsigned leaders = __ballot_sync(parent.__mask, __detail::lane() == first);
    return coalesced_group(mask, __popc(leaders & ((1u << first) - 1)), __popc(leaders));
}
__SS_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
    return labeled_partition(parent, predicate);
}
__SS_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    return labeled_partition(parent, parent.thread_rank() / size);
}
__SS_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
    if (parent.__mask)
        return tiled_partition(coalesced_group(parent.__mask), size);
    return thread_group(__detail::tileMask(size));
}

template <class _Group> __SS_DEVICE void sync(const _Group& group) { group.sync(); }
#ifndef STRIDESCOPE_PROGRAM
__device__ void sync(const grid_group&) __SS_NO_GRID_SYNC;
#endif
template <class _Group> __SS_DEVICE auto group_size(const _Group& group) { return group.size(); }
template <class _Group> __SS_DEVICE auto thread_rank(const _Group& group) {
    return group.thread_rank();
}

} // namespace cooperative_groups
