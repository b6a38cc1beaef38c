#pragma once

#include <QString>

#include <string>
#include <vector>

namespace stridescope {

QString listing(const std::string& text);

/// The code that a report has shown so far, so that it shows none twice.
class Listings {
public:
    /// HTML that gives the code of `owner`, such as "Run B": in full, by its changes, or by naming
    /// an earlier listing. `subject` begins the sentence.
    QString add(const std::string& subject, const std::string& code, const std::string& owner);

private:
    struct Shown {
        std::string code;
        std::string owner;
    };
    std::vector<Shown> m_shown;
};

} // namespace stridescope
