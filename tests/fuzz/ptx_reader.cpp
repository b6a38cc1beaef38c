#include "tests/fuzz/readers.h"

#include "core/ptx/reader.h"
#include "core/watch/watched_launch.h"

namespace stridescope::test {

bool readAndRunPtx(std::string_view bytes) {
    try {
        const ptx::Module module = ptx::read(bytes);
        for (const ptx::Function& function : module.functions) {
            // Larger ones are refused or are merely slow.
            if (!function.isKernel || function.frameBytes > 4 * KiB) {
                continue;
            }
            sim::Memory memory(16 * MiB);
            sim::Launch launch{function.name, {2, 1, 1}, {64, 1, 1}, KiB};
            for (const std::size_t parameter : function.parameters) {
                launch.arguments.push_back(
                    module.variables[parameter].bytes == 8
                        ? sim::Argument::of(
                              memory.add({"buffer", ptx::Space::Global, 64 * KiB}, true))
                        : sim::Argument{{std::byte{32}}});
            }
            Trace trace;
            watch::run(sim::Program(module, launch, memory), memory, {.mostOfBlock = 20'000},
                       trace);
        }
        return true;
    } catch (const InputError&) {
        return false;
    } catch (const sim::Halt&) {
        return false;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

} // namespace stridescope::test
