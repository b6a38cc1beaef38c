#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

// Every call that is particular to an operating system.
namespace stridescope::system {

enum class System { Linux, Windows, Mac };
#if defined(_WIN32)
constexpr System thisSystem = System::Windows;
#elif defined(__APPLE__)
constexpr System thisSystem = System::Mac;
#else
constexpr System thisSystem = System::Linux;
#endif
constexpr bool isWindows = thisSystem == System::Windows;

/// Its name and version, for a bug report.
std::string systemText();
/// Makes the standard streams carry UTF-8 and raw bytes, as they do on Linux. Call it first.
void prepareStreams();

/// The home folder that the user's account names, or an empty path.
std::filesystem::path accountFolder();
/// Where journals and what is known of devices are kept. STRIDESCOPE_STATE_DIR overrides it.
std::filesystem::path stateFolder();
/// Where PoCL keeps the kernels that it has compiled.
std::filesystem::path poclCacheFolder();
/// The folder that holds the running program, or an empty path.
std::filesystem::path programFolder();
/// A file of ours in lib/stridescope, unless the environment's `variable` names another. The path
/// is empty if there is no such file.
std::filesystem::path companion(const char* variable, const char* name);
/// Looks for a bare name on the PATH, and gives an empty path if it is not there.
std::filesystem::path findProgram(const std::string& name);
/// What stands between the folders of the PATH.
constexpr char pathSeparator = isWindows ? ';' : ':';
constexpr const char* programEnding = isWindows ? ".exe" : "";
/// The file that takes anything and keeps nothing.
constexpr const char* nullDevice = isWindows ? "NUL" : "/dev/null";
/// Null if it cannot be loaded. It stays loaded for ever.
void* openLibrary(const char* name);
void* functionIn(void* library, const char* name);

/// From this process's environment, and so from its children's.
void removeVariable(const char* name);
std::string hostName();
long processId();
std::string utcNow();
bool isTerminal(std::FILE* stream);
/// As fopen, for any name.
std::FILE* openFile(const std::filesystem::path& path, const char* mode);
/// Opens a file for writing, but only if it does not exist yet.
std::FILE* createFile(const std::filesystem::path& path);
/// Waits until the file's contents are on the disk. Sets errno and returns false on failure.
bool syncToDisk(std::FILE* file);
/// A new file in `folder` that has no name yet, so that it goes with a process that is killed. It
/// is null where the system or the disk has no such files.
std::FILE* openUnnamed(const std::filesystem::path& folder);
/// Gives such a file its name. Sets errno and returns false on failure.
bool nameFile(std::FILE* file, const std::filesystem::path& path);
/// Takes a lock that lasts until the file is closed or the process ends, however it ends.
/// Where the file system has no locks, it succeeds.
bool tryLock(std::FILE* file);
/// Keeps standard output for the caller alone. Whatever else prints, such as a kernel, goes to
/// standard error from then on, and a write to a closed pipe fails instead of ending the program.
std::FILE* takeStandardOutput();
/// For a process that is expected to crash now and then.
void forbidCoreDumps();

/// Asks for large pages, as a GPU has, so that a CPU's figure is not that of its page tables.
void adviseLargePages(void* memory, std::size_t bytes);
void adviseSmallPages(void* memory, std::size_t bytes);
/// Advice holds only for pages that do not exist yet. The content is lost.
void discardPages(void* memory, std::size_t bytes);

} // namespace stridescope::system
