#include "core/language/header.h"

#include "core/model/settings.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace stridescope {
namespace {

constexpr std::size_t mostLines = 200;
constexpr std::size_t mostLaunches = 64;
/// A range with more values than this doubles.
constexpr std::int64_t mostSteps = 256;

Tokens headerLines(std::string_view source) {
    Tokens lines = tokenize(source);
    std::erase_if(lines, [](const Token& token) { return token.kind != Token::Kind::Header; });
    return lines;
}

/// Reads 2, 0.5f or -1e-3.
std::optional<double> realIn(TokenSpan tokens) {
    std::string text = spelled(tokens);
    std::erase(text, ' ');
    if (text.ends_with('f') || text.ends_with('F')) {
        text.pop_back();
    }
    double real = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, real);
    return error == std::errc() && stop == end && std::isfinite(real) ? std::optional(real)
                                                                      : std::nullopt;
}

bool namesColumns(TokenSpan tokens) {
    const std::string name = lowerCase(spelled(tokens));
    return name == "w" || name == "nx" || name.find("width") != std::string::npos ||
           name.find("col") != std::string::npos;
}

class HeaderParser {
public:
    Header parse(std::string_view source) {
        const Tokens lines = headerLines(source);
        if (lines.size() > mostLines) {
            throw SourceError(lines[mostLines].line,
                              fmt::format("A header may have at most {} lines.", mostLines));
        }
        // A line may name a parameter or a buffer that is declared below it.
        for (int pass = 0; pass < 3; ++pass) {
            for (const Token& line : lines) {
                const Tokens tokens = tokenize(line.text, line.line);
                m_line = line.line;
                m_cursor = Cursor(tokens, m_line);
                if (!tokens.empty() && pass == (tokens[0].is("param") ? 0
                                                : tokens[0].is("run") ? 2
                                                                      : 1)) {
                    readLine(line.text);
                }
            }
        }
        if (m_header.runs.empty()) {
            fail("The header has no run line. Add one such as \"//@ run plain: myKernel<<<n / 256, "
                 "256>>>(a, b, n)\".");
        }
        return std::move(m_header);
    }

private:
    [[noreturn]] void fail(const std::string& message) const { throw SourceError(m_line, message); }

    void readLine(std::string_view text) {
        const Token& keyword = m_cursor.next();
        const std::string prose = printable(trimmed(
            text.substr(std::min(text.find(keyword.text) + keyword.text.size(), text.size()))));
        if (const auto* role = std::ranges::find(roleWords, keyword.text);
            role != roleWords.end()) {
            readBuffer(static_cast<BufferLine::Role>(role - roleWords.begin()));
        } else if (keyword.is("param")) {
            readParameter();
        } else if (keyword.is("run")) {
            readRun();
        } else if (keyword.isOneOf({"bytes", "flops"})) {
            (keyword.is("bytes") ? m_header.bytes : m_header.flops) = formula(m_cursor.rest());
        } else if (keyword.is("tolerance")) {
            m_header.tolerance = realIn(m_cursor.rest()).value_or(-1);
            if (m_header.tolerance < 0 || m_header.tolerance >= 1) {
                fail("The tolerance must be a relative error below 1, such as 1e-5.");
            }
        } else if (keyword.is("title")) {
            m_header.title = prose;
        } else if (keyword.is("guide")) {
            m_header.guide += prose.empty() ? "\n\n" : prose + " ";
        } else {
            fail(inQuotes(keyword.text) +
                 " is not a word of the header. A line begins with param, in, out, inout, scratch, "
                 "run, bytes, flops, tolerance, title or guide.");
        }
    }

    Formula formula(TokenSpan tokens) const { return formula(tokens, m_names); }

    Formula formula(TokenSpan tokens, const std::vector<std::string>& names) const {
        if (tokens.size() == 3 && tokens[0].is("2") && tokens[1].is("^")) {
            fail(fmt::format(
                "In an expression, ^ is C's exclusive or. For a power of two, write 1 << {}.",
                tokens[2].text));
        }
        return {tokens, m_line, names};
    }

    std::string newName(std::string_view what) {
        const std::string& name = m_cursor.expectWord(what).text;
        if (std::ranges::count(m_names, name) +
                std::ranges::count(m_header.buffers, name, &BufferLine::name) >
            0) {
            fail(inQuotes(name) + " is declared twice.");
        }
        return name;
    }

    std::int64_t quantity(TokenSpan tokens) const {
        try {
            return parseQuantity(spelled(tokens));
        } catch (const InputError& error) {
            fail(std::string(error.what()) + ".");
        }
    }

    void readParameter() {
        Parameter parameter{.key = newName("the parameter's name")};
        if (isReservedName(parameter.key)) {
            fail(inQuotes(parameter.key) +
                 " already has a meaning in Stridescope. Choose another name for this parameter.");
        }
        m_cursor.expect("=");
        const TokenSpan preset = m_cursor.until({"in"});
        if (!m_cursor.accept("in")) {
            fail("A parameter needs its values, as in \"n = 256 in 32..4096\" or \"TILE = 16 in "
                 "8,16,32\".");
        }
        if (Cursor range = m_cursor; range.until({".."}).size() < m_cursor.rest().size()) {
            parameter.min = quantity(m_cursor.until({".."}));
            parameter.max = quantity(m_cursor.rest().subspan(1));
        } else {
            for (const TokenSpan value : splitAtCommas(m_cursor.rest())) {
                parameter.listed.emplace_back(quantity(value));
            }
            std::ranges::sort(parameter.listed);
            if (parameter.listed.empty() ||
                std::ranges::adjacent_find(parameter.listed) != parameter.listed.end()) {
                fail("The list must name at least one value, and each only once.");
            }
            parameter.min = *numberIn(parameter.listed.front());
            parameter.max = *numberIn(parameter.listed.back());
        }
        if (parameter.min > parameter.max || parameter.max > pow2(60)) {
            fail("A range must begin with its smaller end, and no value may be above 2^60.");
        }
        parameter.label = parameter.key;
        parameter.help = fmt::format("The parameter {} of the kernel file.", parameter.key);
        parameter.kind = parameter.listed.empty() && parameter.max - parameter.min < mostSteps
                             ? Kind::Integer
                             : Kind::Count;
        const std::int64_t usual = quantity(preset);
        try {
            parameter.preset = always(checkedValue(parameter, usual));
        } catch (const InputError&) {
            fail(
                fmt::format("The default of {} must be {}.", parameter.key, domainText(parameter)));
        }
        m_names.push_back(parameter.key);
        m_header.parameters.push_back(std::move(parameter));
    }

    void readBuffer(BufferLine::Role role) {
        const std::string name = newName("the buffer's name");
        m_cursor.expect(":");
        const std::string typeName = spelled(m_cursor.until({"["}));
        const std::optional<Scalar> type = scalarNamed(typeName);
        if (m_cursor.atEnd()) {
            fail("A buffer needs a type and a length, as in \"a: float[n]\".");
        }
        if (!type) {
            fail(inQuotes(typeName) + " is not a type that a buffer can have. Use char, short, int "
                                      "or long (signed or unsigned), float or double.");
        }
        const TokenSpan count = m_cursor.bracketed();
        BufferLine buffer{m_line, role, name, *type, formula(count)};
        if (count.size() == 3 && count[1].is("*") && count[0].isWord() && count[2].isWord()) {
            buffer.columns = formula(namesColumns(count.first(1)) ? count.first(1) : count.last(1));
        }
        if (m_cursor.accept("=")) {
            if (role == BufferLine::Role::Out) {
                fail("An out buffer has no content before the launch. Declare it with inout to "
                     "fill it.");
            }
            buffer.isPermutation = spelled(m_cursor.rest()) == "permutation";
            if (!buffer.isPermutation) {
                std::vector<std::string> names = m_names;
                names.emplace_back("i");
                buffer.fill = formula(m_cursor.rest(), names);
            }
        } else {
            m_cursor.expectEnd();
        }
        m_header.buffers.push_back(std::move(buffer));
    }

    void readRun() {
        const TokenSpan name = m_cursor.until({":"});
        RunLine run{m_line, spelled(name)};
        const auto isPlain = [](const Token& token) {
            return token.isWord() || token.kind == Token::Kind::Number || token.is("-");
        };
        if (name.empty() || !std::ranges::all_of(name, isPlain) || !m_cursor.accept(":")) {
            fail("A run line begins with the variant's name and a colon, as in \"run plain: "
                 "myKernel<<<...>>>(...)\".");
        }
        if (std::ranges::any_of(m_header.runs, [&](const RunLine& other) {
                return lowerCase(other.variant) == lowerCase(run.variant);
            })) {
            fail("There are two variants named " + inQuotes(run.variant) + ".");
        }
        do {
            run.launches.push_back(readLaunch());
        } while (m_cursor.accept(";") && !m_cursor.atEnd());
        m_cursor.expectEnd();
        if (run.launches.size() > mostLaunches) {
            fail(fmt::format("A variant may have at most {} launches.", mostLaunches));
        }
        m_header.runs.push_back(std::move(run));
    }

    LaunchLine readLaunch() {
        LaunchLine launch{m_cursor.expectWord("a kernel's name").text};
        if (m_cursor.peek().is("<")) {
            const TokenSpan arguments = m_cursor.until({"<<<"});
            launch.templateArguments.assign(arguments.begin(), arguments.end());
        }
        m_cursor.expect("<<<");
        const std::vector<TokenSpan> shape = splitAtCommas(m_cursor.until({">>>"}));
        m_cursor.expect(">>>");
        if (shape.size() < 2 || shape.size() > 3) {
            fail("A launch is written as <<<GROUPS, GROUP_SIZE>>> or <<<GROUPS, GROUP_SIZE, "
                 "LOCAL_BYTES>>>. Put several dimensions in brackets, as in (16, 16).");
        }
        launch.groups = dimensions(shape[0]);
        launch.groupSize = dimensions(shape[1]);
        if (shape.size() == 3) {
            launch.localBytes = formula(shape[2]);
        }
        if (!m_cursor.peek().is("(")) {
            m_cursor.failExpecting("the kernel's arguments in brackets");
        }
        for (const TokenSpan tokens : splitAtCommas(m_cursor.bracketed())) {
            launch.arguments.push_back(argument(tokens));
        }
        return launch;
    }

    std::vector<Formula> dimensions(TokenSpan tokens) const {
        Cursor cursor(tokens, m_line);
        cursor.accept("dim3");
        const TokenSpan inside = cursor.peek().is("(") ? cursor.bracketed() : tokens;
        std::vector<Formula> sizes;
        for (const TokenSpan size : cursor.atEnd() ? splitAtCommas(inside) : std::vector{tokens}) {
            sizes.push_back(formula(size));
        }
        if (sizes.empty() || sizes.size() > 3) {
            fail("A launch has one, two or three dimensions.");
        }
        return sizes;
    }

    LaunchLine::Argument argument(TokenSpan tokens) const {
        const std::vector<BufferLine>& buffers = m_header.buffers;
        const std::string text = spelled(tokens);
        if (const auto buffer = std::ranges::find(buffers, text, &BufferLine::name);
            buffer != buffers.end()) {
            return static_cast<std::size_t>(buffer - buffers.begin());
        }
        if (text == "true" || text == "false") {
            return formula(tokenize(text == "true" ? "1" : "0", m_line));
        }
        if (tokens.size() == 1 && tokens[0].isWord() && std::ranges::count(m_names, text) == 0) {
            fail(inQuotes(text) + " is neither a buffer nor a parameter. Declare it with an in, "
                                  "out, inout or param line.");
        }
        const std::optional<double> real = realIn(tokens);
        return real && !integerLiteral(tokens.back().text) ? LaunchLine::Argument(*real)
                                                           : formula(tokens);
    }

    Header m_header;
    std::vector<std::string> m_names; ///< Of the parameters.
    Cursor m_cursor;
    int m_line = 1;
};

} // namespace

std::string headerText(std::string_view source) {
    std::string text;
    for (const Token& line : headerLines(source)) {
        text += "//@" + line.text + "\n";
    }
    return text;
}

Header parseHeader(std::string_view source) {
    return HeaderParser().parse(source);
}

bool isMacroName(std::string_view name) {
    return name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

bool isReservedName(std::string_view name) {
    constexpr std::array options{
        "banks",   "csv",  "device",       "dump", "experiment", "help",   "i",      "json",
        "lanes",   "line", "max",          "min",  "request",    "sector", "series", "source",
        "timeout", "tune", variantKeyName, "via",  "whole",      "x"};
    return std::ranges::count(options, name) > 0 || findParameter(settingParameters(), name) ||
           name.starts_with('_');
}

} // namespace stridescope
