#pragma once

#include "core/language/signature.h"
#include "core/model/keyed.h"
#include "core/opencl/api.h"

#include <functional>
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
    const std::string& editedSource() const { return m_source; }
    /// From now on nothing is compiled, and this is the only program. No bytes end that. Throws
    /// DeviceError.
    void useBinary(const std::string& bytes);
    bool isOffline() const { return m_binary() != nullptr; }
    /// The names of that program's kernels.
    std::vector<std::string> offlineKernels() const;
    const cl::Program& offlineProgram() const { return m_binary; }
    /// Builds a kernel file in OpenCL C. Throws BuildFailure.
    cl::Program ofUser(const std::string& code, const Macros& macros);
    /// The same program's kernels, as the driver describes them.
    std::vector<KernelSignature> kernelsOfUser(const std::string& code, const Macros& macros);
    /// Builds what core/generate has written. Throws cl::BuildError.
    cl::Program generated(const std::string& text);

private:
    /// `linesBefore` is as for buildFailure().
    cl::Program builtForUser(const std::string& given, const std::string& options,
                             std::string_view source, std::optional<int> linesBefore) const;
    cl::Program kept(const std::string& text, const std::function<cl::Program()>& build);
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
    cl::Program m_binary;
    std::map<std::string, Twins> m_built;
    std::map<std::string, cl::Program> m_ofUser;
};

} // namespace stridescope
