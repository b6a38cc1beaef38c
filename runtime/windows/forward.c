// A link needs an administrator, so each stand-in in lib/stridescope is a copy of this small
// program. It hands its whole command line, with its own name, to bin/stridescope-nvcc.exe.

#include <stdio.h>
#include <wchar.h>
#include <windows.h>

int main(void) {
    static wchar_t path[UNICODE_STRING_MAX_CHARS];
    GetModuleFileNameW(NULL, path, UNICODE_STRING_MAX_CHARS - 32);
    for (size_t at = wcslen(path); at-- > 0;) {
        if (_wcsnicmp(path + at, L"\\lib\\stridescope\\", 17) == 0) {
            wcscpy(path + at, L"\\bin\\stridescope-nvcc.exe");
            break;
        }
    }
    STARTUPINFOW start;
    GetStartupInfoW(&start);
    PROCESS_INFORMATION child;
    if (!wcsstr(path, L"stridescope-nvcc") ||
        !CreateProcessW(path, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        fputs("Stridescope's file bin/stridescope-nvcc.exe cannot be started.\n", stderr);
        return 1;
    }
    DWORD code = 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
    return (int)code;
}
