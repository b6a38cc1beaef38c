#pragma once

#include <CL/cl.h>
#include <array>
#include <cstring>
#include <string>

namespace stridescope {

/// The last three arguments of each of OpenCL's questions.
struct InfoAnswer {
    std::size_t room;
    void* into;
    std::size_t* size;

    cl_int withBytes(const void* from, std::size_t bytes) const {
        if (size) {
            *size = bytes;
        }
        if (into && room >= bytes) {
            std::memcpy(into, from, bytes);
        }
        return into && room < bytes ? CL_INVALID_VALUE : CL_SUCCESS;
    }
    cl_int withText(const std::string& text) const {
        return withBytes(text.c_str(), text.size() + 1);
    }
    template <class Value>
    cl_int with(Value value) const {
        return withBytes(&value, sizeof(std::array<Value, 1>));
    }
};

} // namespace stridescope
