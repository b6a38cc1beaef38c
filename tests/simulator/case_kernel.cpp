#include "tests/simulator/case_kernel.h"

#include "core/model/strings.h"
#include "tests/simulator/inputs.h"

#include <fmt/core.h>
#include <stdexcept>

namespace stridescope::simtest {
namespace {

constexpr int blockThreads = 128;

constexpr const char* temporaries = R"(.reg .pred p<4>;
.reg .b16 h<4>;
.reg .b32 r<12>;
.reg .b64 q<8>;
.reg .b64 at_global, at_shared, at_local;
)";

/// Each thread has 32 bytes of its own in each kind of memory.
constexpr const char* ownMemory = R"(.shared .align 16 .b8 tile[4096];
.local .align 16 .b8 own[32];
mad.wide.u32 at_global, i, 32, scratch;
mov.u64 at_shared, tile; mad.wide.u32 at_shared, t, 32, at_shared;
mov.u64 at_local, own;
)";

std::vector<std::string> takeTypes(std::string_view& text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        throw std::runtime_error(
            "A case needs sources, results and PTX, with colons between them.");
    }
    std::vector<std::string> types;
    for (const std::string_view word : split(text.substr(0, colon), ' ')) {
        if (!word.empty()) {
            types.emplace_back(word);
        }
    }
    text.remove_prefix(colon + 1);
    return types;
}

/// As compilers do, it keeps a byte in a register of 16 bits.
std::string declaration(char name, int bits) {
    return bits == 1 ? fmt::format(".reg .pred {};\n", name)
                     : fmt::format(".reg .b{} {};\n", bits == 8 ? 16 : bits, name);
}

} // namespace

Job caseKernel(std::string_view text, const std::string& declarations) {
    const std::vector<std::string> sources = takeTypes(text);
    const std::vector<std::string> results = takeTypes(text);
    const bool usesMemory = text.find("at_") != std::string_view::npos;
    std::string ptx =
        moduleStart + declarations + kernelStart + temporaries + (usesMemory ? ownMemory : "");
    ptx += fmt::format("mad.wide.u32 in, i, {}, in; mad.wide.u32 out, i, {}, out;\n",
                       8 * sources.size(), 8 * results.size());
    for (std::size_t place = 0; place < sources.size(); ++place) {
        const char name = std::string_view("abcd").at(place);
        const int bits = bitsIn(sources[place]);
        ptx += declaration(name, bits);
        ptx += bits == 1 ? fmt::format("ld.global.b32 r0, [in+{}]; setp.ne.b32 {}, r0, 0;\n",
                                       8 * place, name)
                         : fmt::format("ld.global.b{} {}, [in+{}];\n", bits, name, 8 * place);
    }
    std::string stores;
    for (std::size_t place = 0; place < results.size(); ++place) {
        const char name = std::string_view("xyzw").at(place);
        const int bits = bitsIn(results[place]);
        ptx += declaration(name, bits);
        // Which NaN a double becomes depends on the order in which the assembler puts operands.
        if (results[place] == "f64") {
            stores += fmt::format("setp.nan.f64 p0, {0}, {0}; selp.b64 {0}, -1, {0}, p0;\n", name);
        }
        stores += bits == 1 ? fmt::format("selp.b32 r0, 1, 0, {}; st.global.b32 [out+{}], r0;\n",
                                          name, 8 * place)
                            : fmt::format("st.global.b{} [out+{}], {};\n", bits, 8 * place, name);
    }
    const int rows = rowsFor(sources.size());
    return {.ptx = fmt::format("{}{}\n{}ret;\n}}\n", ptx, text, stores),
            .blocks = rows / blockThreads,
            .threads = blockThreads,
            .input = inputsFor(sources),
            .outputWords = rows * results.size(),
            .scratchWords = usesMemory ? rows * std::size_t{4} : 1};
}

} // namespace stridescope::simtest
