#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace stridescope {

/// What a function, or a pointer to a member, gives for each item.
auto listOf(const auto& items, const auto& function) {
    std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> list;
    list.reserve(std::size(items));
    for (const auto& item : items) {
        list.push_back(std::invoke(function, item));
    }
    return list;
}

bool isAmong(const auto& item, const auto& items) {
    return std::ranges::find(items, item) != std::end(items);
}

template <class Item>
void addIfNew(std::vector<Item>& items, const Item& item) {
    if (!isAmong(item, items)) {
        items.push_back(item);
    }
}

} // namespace stridescope
