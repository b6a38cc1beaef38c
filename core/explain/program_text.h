#pragma once

#include "core/model/program.h"
#include "core/model/terms.h"

// What a whole program has done, in words.

namespace stridescope {

constexpr const char* simulatedProgramNote =
    "It ran on a simulated GPU. A time that the program takes with the GPU's events is a "
    "prediction, and one from the computer's clock says nothing about a GPU.";

struct StepList {
    struct Row {
        const ProgramStep* step = nullptr;
        std::string title;
        std::string details; ///< Only a kernel's first launch has these lines.
    };

    std::string heading;
    std::vector<Row> rows;
    std::string leftOut;
};

/// The copies and launches that take longest, in the order in which they ran.
StepList longestSteps(const ProgramReport& report);
/// Of all its repeats.
double totalSecondsOf(const ProgramStep& step);
/// OpenCL's, if that is what the program has launched.
Terms termsOf(const ProgramReport& report);

/// "scan<<<4, 256>>>"
std::string launchTitle(const ProgramLaunch& launch);
/// "Copy 8 KiB to d_a"
std::string copyTitle(const ProgramCopy& copy);
/// "about 290 µs", or "3 times, about 290 µs each".
std::string stepTimeText(const ProgramStep& step);

/// The access that wastes most of the program's predicted time. Both are null if none wastes much.
std::pair<const ProgramLaunch*, const TracedAccess*> mostWasteful(const ProgramReport& report);

std::string longLaunchText(const LongLaunch& launch);
/// For a terminal, the first time that a launch is under way. `told` names the one before.
std::string announcementOf(const ProgramReport& report, std::string& told);
/// How it ended, and how many problems it has.
std::string endingText(const ProgramReport& report);
std::string programText(const ProgramReport& report);

} // namespace stridescope
