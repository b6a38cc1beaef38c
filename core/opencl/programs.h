#pragma once

#include "core/model/keyed.h"
#include "core/opencl/api.h"

#include <map>

namespace stridescope {

/// The macros that a program is built with.
using Defines = Keyed<std::int64_t>;

/// One device's programs, each built once.
class Programs {
public:
    Programs(cl::Context context, cl::Device device, bool onCpu);

    /// Builds kernels/FILE.cl, or the edit that stands in for it.
    cl::Program get(std::string_view file, const Defines& defines);
    /// The unedited twin of a program, for verification and set-up.
    cl::Program original(const cl::Program& program) const;
    /// From now on `source` replaces the timed kernels of kernels/FILE.cl.
    void edit(std::string file, std::string source);

private:
    cl::Program built(const std::string& text, const std::string& options) const;
    cl::Program builtEdit(const std::string& options, const cl::Program& unedited) const;

    struct Twins {
        cl::Program timed;
        cl::Program original;
    };

    cl::Context m_context;
    cl::Device m_device;
    bool m_onCpu;
    std::string m_editedFile;
    std::string m_source;
    std::map<std::string, Twins> m_built;
};

} // namespace stridescope
