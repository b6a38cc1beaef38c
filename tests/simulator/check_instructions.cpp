// Compares the simulator with what a real GPU gave. See tests/data/ptx/README.md.

#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/opencl/discovery.h"
#include "core/simulate/vectors.h"
#include "core/system/files.h"
#include "tests/simulator/cases.h"
#include "tests/simulator/gpu.h"
#include "tests/simulator/on_device.h"
#include "tests/simulator/random_kernel.h"
#include "tests/simulator/simulated.h"

#include <algorithm>
#include <fmt/core.h>
#include <fstream>
#include <set>

namespace stridescope::simtest {
namespace {

namespace fs = std::filesystem;

struct Tally {
    int run = 0;
    int matched = 0;
};

std::string nameOf(const fs::path& file, const Case& each, std::size_t variant) {
    return fmt::format("{}:{}: variant {}: {}", file.filename().string(), each.line, variant,
                       each.variants[variant]);
}

/// A hash does not tell which row differs, so this keeps what does. Lines move when hashes are
/// written, so the files are named after the case's place among the others.
void keep(const fs::path& folder, const fs::path& file, std::size_t place, std::size_t variant,
          const Job& job, const Words& output) {
    const auto write = [&](const char* ending, const void* data, std::size_t bytes) {
        std::ofstream(folder /
                          fmt::format("{}-{}-{}.{}", file.stem().string(), place, variant, ending),
                      std::ios::binary)
            .write(static_cast<const char*>(data), static_cast<std::streamsize>(bytes));
    };
    if (!folder.empty()) {
        fs::create_directories(folder);
        write("ptx", job.ptx.data(), job.ptx.size());
        write("in", job.input->data(), 8 * job.input->size());
        write("out", output.data(), 8 * output.size());
    }
}

/// Says what is wrong, if anything is.
std::string mismatchOf(const Job& job, const std::string& expected, Words& output) {
    for (const bool usesVectors : {false, true}) {
        if (usesVectors && !sim::hasWideVectors()) {
            break;
        }
        const char* way = usesVectors ? "with vectors" : "without vectors";
        try {
            output = simulated(job, usesVectors);
        } catch (const std::exception& error) {
            return fmt::format("{}: {}", way, error.what());
        }
        if (const std::string hash = hashOf(output); hash != expected) {
            return fmt::format("{}: {}, but the GPU gave {}", way, hash, expected);
        }
    }
    return {};
}

bool check(const std::set<fs::path>& files, const fs::path& kept) {
    Tally ofCases;
    Tally ofRandom;
    for (const fs::path& file : files) {
        const std::vector<Case> cases = readCases(withLineFeeds(readFile(file)));
        for (std::size_t place = 0; place < cases.size(); ++place) {
            const Case& each = cases[place];
            Tally& tally = each.isRandom ? ofRandom : ofCases;
            for (std::size_t variant = 0; variant < each.variants.size(); ++variant) {
                const std::string expected = each.hashes.size() == each.variants.size()
                                                 ? each.hashes[variant]
                                                 : "nothing yet";
                if (expected == notPtx) {
                    continue;
                }
                const Job job = each.job(variant);
                Words output;
                ++tally.run;
                if (const std::string mismatch = mismatchOf(job, expected, output);
                    mismatch.empty()) {
                    ++tally.matched;
                } else {
                    fmt::print("{}\n    {}\n", nameOf(file, each, variant), mismatch);
                    keep(kept, file, place, variant, job, output);
                }
            }
        }
    }
    fmt::print("{} of {} cases and {} of {} random kernels match{}.\n", ofCases.matched,
               ofCases.run, ofRandom.matched, ofRandom.run,
               sim::hasWideVectors() ? "" : ", on a processor without wide vectors");
    return ofCases.run + ofRandom.run > 0 && ofCases.matched == ofCases.run &&
           ofRandom.matched == ofRandom.run;
}

bool measure(const std::set<fs::path>& files, const fs::path& kept) {
    const Gpu gpu;
    bool isSound = !files.empty();
    for (const fs::path& file : files) {
        std::vector<Case> cases = readCases(withLineFeeds(readFile(file)));
        for (std::size_t place = 0; place < cases.size(); ++place) {
            Case& each = cases[place];
            each.hashes.clear();
            for (std::size_t variant = 0; variant < each.variants.size(); ++variant) {
                const Job job = each.job(variant);
                try {
                    const Words output = gpu.run(job);
                    each.hashes.push_back(hashOf(output));
                    keep(kept, file, place, variant, job, output);
                } catch (const NotPtx& refusal) {
                    each.hashes.emplace_back(notPtx);
                    fmt::print("{}\n    {}\n", nameOf(file, each, variant),
                               split(refusal.what(), '\n').front());
                } catch (const std::runtime_error& error) {
                    throw std::runtime_error(
                        fmt::format("{}\n    {}", nameOf(file, each, variant), error.what()));
                }
            }
            // Otherwise a slip of the pen would pass for a case that matches.
            const auto refused = std::count(each.hashes.begin(), each.hashes.end(), notPtx);
            if (each.isRandom ? refused > 0 : refused == std::ssize(each.hashes)) {
                fmt::print("{}:{}: the case is not valid PTX.\n", file.filename().string(),
                           each.line);
                each.hashes.clear();
                isSound = false;
            }
        }
        writeFile(file, textOf(cases));
        fmt::print("{} was measured on an {}.\n", file.filename().string(), gpu.name());
    }
    return isSound;
}

/// Only a GPU gives every NaN the same bits.
bool isSameWord(std::uint64_t a, std::uint64_t b) {
    const auto isNan = [](std::uint64_t bits) {
        return (bits & ~0x80000000ULL) - 0x7F800001 < 0x7FFFFF;
    };
    return a == b || (isNan(a) && b == 0x7FFFFFFF);
}

/// Says how the output of the generated program differs from the simulator's, if it does. Without a
/// session it is the program for an NVIDIA GPU, and the simulator runs that too.
std::string mismatchOn(Session* session, const Job& job, bool isRandom) try {
    const Words own = session ? runOn(*session, job) : simulated(throughNvidiasProgram(job), false);
    const Words right = simulated(job, false);
    const auto [found, wanted] = isRandom ? std::ranges::mismatch(own, right)
                                          : std::ranges::mismatch(own, right, isSameWord);
    return wanted == right.end()
               ? ""
               : fmt::format("word {} is {:x}, and not {:x}", wanted - right.begin(),
                             own.empty() ? 0 : *found, *wanted);
} catch (const Unsupported&) {
    throw;
} catch (const std::runtime_error& error) {
    return error.what();
}

/// Of every `step` cases it runs the one at `first`, and of a thin sample four times as many random
/// kernels.
bool checkDevice(const std::set<fs::path>& files, int number, std::size_t first, std::size_t step) {
    std::optional<Session> session;
    if (number > 0) {
        const Discovery found = discoverDevices();
        session.emplace(found.handles.at(number - 1), found.list.devices.at(number - 1));
    }
    const bool hasWarps = !session || session->info().isNvidia();
    Tally ofCases;
    Tally ofRandom;
    std::size_t count = 0;
    int lacking = 0;
    for (const fs::path& file : files) {
        for (const Case& each : readCases(withLineFeeds(readFile(file)))) {
            const std::size_t period = each.isRandom && step > 32 ? step / 4 : step;
            Tally& tally = each.isRandom ? ofRandom : ofCases;
            for (std::size_t variant = 0; variant < each.variants.size(); ++variant) {
                if (count++ % period != first % period || each.hashes.at(variant) == notPtx) {
                    continue;
                }
                try {
                    const std::string mismatch = mismatchOn(
                        session ? &*session : nullptr,
                        each.isRandom ? randomKernel(variant, hasWarps) : each.job(variant),
                        each.isRandom);
                    ++tally.run;
                    mismatch.empty()
                        ? void(++tally.matched)
                        : fmt::print("{}\n    {}\n", nameOf(file, each, variant), mismatch);
                } catch (const Unsupported& refusal) {
                    ++(each.isRandom || hasWarps ? tally.run : lacking);
                    each.isRandom || hasWarps
                        ? fmt::print("{}\n    {}\n", nameOf(file, each, variant), refusal.what())
                        : void();
                }
                std::fflush(stdout);
            }
        }
    }
    fmt::print(
        "{} of {} cases and {} of {} random kernels match. {} cases need what the device lacks.\n",
        ofCases.matched, ofCases.run, ofRandom.matched, ofRandom.run, lacking);
    return ofCases.run + ofRandom.run > 0 && ofCases.matched == ofCases.run &&
           ofRandom.matched == ofRandom.run;
}

int run(std::vector<std::string> arguments) {
    const bool usesGpu = std::erase(arguments, "--gpu") > 0;
    const bool keeps = arguments.size() == 3 && arguments[1] == "--keep";
    const bool usesDevice = arguments.size() == 5 && arguments[1] == "--device";
    if (arguments.size() != 1 && !keeps && !usesDevice) {
        throw std::runtime_error(
            "Usage: check_instructions DATA_FOLDER [--gpu] [--keep FOLDER]\n"
            "       check_instructions DATA_FOLDER --device NUMBER FIRST STEP");
    }
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(arguments[0])) {
        if (entry.path().extension() == ".txt") {
            files.insert(entry.path());
        }
    }
    if (usesDevice) {
        return checkDevice(files, std::stoi(arguments[2]), std::stoul(arguments[3]),
                           std::stoul(arguments[4]))
                   ? 0
                   : 1;
    }
    return (usesGpu ? measure : check)(files, keeps ? arguments[2] : "") ? 0 : 1;
}

} // namespace
} // namespace stridescope::simtest

int main(int count, char** arguments) try {
    return stridescope::simtest::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
