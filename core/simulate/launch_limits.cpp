#include "core/simulate/binding.h"

namespace stridescope::sim {

void checkLimits(const Program& program, const ptx::Function& kernel) {
    using enum Diagnostic::Cause;
    const Launch& launch = program.launch;
    const auto check = [&](Diagnostic::Cause cause, std::int64_t needed, std::int64_t most,
                           const ptx::Place& place = {}, std::int64_t axis = 0) {
        if (needed > most) {
            throw Halt{{.at = place.line > 0 ? program.locationOf(place) : launch.at,
                        .cause = cause,
                        .subject = ptx::sourceName(kernel.name),
                        .figures = {{"needed", needed}, {"most", most}, {"axis", axis}}}};
        }
    };
    const bool isCuda = launch.language == Language::Cuda;
    for (std::int64_t axis = 0; axis < 3; ++axis) {
        check(TooManyGroups, launch.groups.at(axis), isCuda && axis > 0 ? 65535 : INT32_MAX, {},
              axis);
    }
    check(GroupTooDeep, launch.groupSize[2], isCuda ? 64 : 1024);
    check(PastLaunchBounds, volumeOf(launch.groupSize),
          std::min<std::int64_t>(volumeOf(kernel.mostThreads.value_or(Extent{1024, 1, 1})), 1024));
    check(NotRequiredSize,
          kernel.requiredThreads.value_or(launch.groupSize) == launch.groupSize ? 0 : 1, 0);

    std::int64_t fixedBytes = 0;
    for (const Array& array : program.shared) {
        fixedBytes = array.isDynamic ? fixedBytes : array.offset + array.bytes;
    }
    // A program may raise the limit for what its launch gives, up to that of an H100.
    check(TooMuchShared, fixedBytes, isCuda ? 48 * KiB : 64 * KiB, kernel.body.front().place);
    check(TooMuchShared, std::max(program.sharedBytes, launch.sharedBytes),
          isCuda ? 227 * KiB : 64 * KiB);

    std::int64_t constantBytes = 0;
    for (const std::size_t place : program.module.variablesFrom(kernel)) {
        const ptx::Variable& variable = program.module.variables[place];
        constantBytes += variable.space == ptx::Space::Constant ? variable.bytes : 0;
    }
    // Arguments are passed in constant memory of their own.
    check(TooMuchConstant, std::max(constantBytes, kernel.argumentBytes), 64 * KiB);
    for (const std::size_t place : program.module.functionsFrom(kernel)) {
        if (const ptx::Function& function = program.module.functions[place];
            !function.body.empty()) {
            check(TooMuchPrivate, function.frameBytes, 512 * KiB, function.body.front().place);
        }
    }
}

} // namespace stridescope::sim
