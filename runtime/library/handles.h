#pragma once

#include <map>
#include <memory>

namespace stridescope::runtime {

/// The objects of one kind that a program holds, so that a wrong handle is a message and no crash.
template <class Object>
class Handles {
public:
    template <class Handle>
    static Handle add(std::shared_ptr<Object> object) {
        Object* const own = object.get();
        all()[own] = {std::move(object), 1};
        return reinterpret_cast<Handle>(own);
    }
    /// Null unless the program holds it.
    static std::shared_ptr<Object> find(const void* handle) {
        const auto found = all().find(handle);
        return found == all().end() ? nullptr : found->second.first;
    }
    /// The program holds it so many times more, or fewer. It must hold it now.
    static void hold(const void* handle, int change) {
        all().at(handle).second += change;
        if (all().at(handle).second == 0) {
            all().erase(handle);
        }
    }

private:
    static std::map<const void*, std::pair<std::shared_ptr<Object>, int>>& all() {
        static std::map<const void*, std::pair<std::shared_ptr<Object>, int>> own;
        return own;
    }
};

} // namespace stridescope::runtime
