#pragma once

#include "core/model/lists.h"

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stridescope {

/// A small map that keeps insertion order, which is the order of columns and flags.
template <class T>
class Keyed {
public:
    using Entry = std::pair<std::string, T>;

    Keyed() = default;
    Keyed(std::initializer_list<Entry> entries) : m_entries(entries) {}

    const T* find(std::string_view key) const {
        for (const Entry& entry : m_entries) {
            if (entry.first == key) {
                return &entry.second;
            }
        }
        return nullptr;
    }

    const T& at(std::string_view key) const {
        if (const T* value = find(key)) {
            return *value;
        }
        throw std::out_of_range("no value for " + std::string(key));
    }

    void set(std::string_view key, T value) {
        for (Entry& entry : m_entries) {
            if (entry.first == key) {
                entry.second = std::move(value);
                return;
            }
        }
        m_entries.emplace_back(key, std::move(value));
    }

    void erase(std::string_view key) {
        std::erase_if(m_entries, [key](const Entry& entry) { return entry.first == key; });
    }

    /// The entries with these keys, in that order. Each must be there.
    Keyed only(const std::vector<std::string>& wanted) const {
        Keyed part;
        for (const std::string& key : wanted) {
            part.set(key, at(key));
        }
        return part;
    }

    std::vector<std::string> keys() const { return listOf(m_entries, &Entry::first); }
    std::vector<T> values() const { return listOf(m_entries, &Entry::second); }
    bool contains(std::string_view key) const { return find(key) != nullptr; }
    bool empty() const { return m_entries.empty(); }
    std::size_t size() const { return m_entries.size(); }
    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }
    bool operator==(const Keyed&) const = default;

private:
    std::vector<Entry> m_entries;
};

} // namespace stridescope
