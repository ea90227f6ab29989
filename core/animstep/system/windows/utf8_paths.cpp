// MinGW's std::filesystem::path writes UTF-8, but reads a string as Latin-1. The linker's --wrap puts this in the place
// of std::codecvt<wchar_t, char>::do_in, which it reads with.
#ifdef __MINGW32__

#include <algorithm>
#include <animstep/system/windows/win32.hpp>
#include <locale>

extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end, const char*& from_next,
    wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
    const std::wstring wide = animstep::os::to_utf16({from, from_end});
    const bool fits = std::ssize(wide) <= to_end - to;
    from_next = fits ? from_end : from;
    to_next = fits ? std::ranges::copy(wide, to).out : to;
    return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}

#endif
