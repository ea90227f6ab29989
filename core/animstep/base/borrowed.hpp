// A shared pointer that owns nothing.
#pragma once

#include <memory>

namespace animstep {

/// For an interface that shares ownership, when the caller knows that `value` outlives every use.
template <class T>
[[nodiscard]] std::shared_ptr<const T> borrowed(const T& value) {
    return {std::shared_ptr<void>(), &value};
}

}  // namespace animstep
