#include "core/language/header.h"

#include "core/language/parameter_lines.h"
#include "core/model/real_number.h"
#include "core/model/settings.h"
#include "core/model/strings.h"

#include <fmt/format.h>
#include <utility>

namespace stridescope {
namespace {

constexpr std::size_t mostLines = 200;
constexpr std::size_t mostLaunches = 64;

constexpr std::array<std::pair<std::string_view, std::string Description::*>, 5> proseLines{{
    {"title", &Description::title},
    {"summary", &Description::summary},
    {"guide", &Description::guide},
    {"cpu", &Description::onCpu},
    {"counted", &Description::bytesCounted},
}};

/// A line may name what is declared below it, so the lines are read in these rounds.
const std::array<std::vector<std::string_view>, 6> rounds{{
    {"param"},
    {"let", "search"},
    {"in", "out", "inout", "scratch"},
    {"run", "expect", "bytes", "flops", "steps", "tolerance"},
    {"about", "sweep", "small", "record"},
    {"title", "summary", "guide", "cpu", "counted", "exercise", "author"},
}};

std::optional<std::size_t> roundOf(const Token& keyword) {
    const auto* found = std::ranges::find_if(
        rounds, [&](const auto& words) { return std::ranges::count(words, keyword.text) > 0; });
    return found == rounds.end() ? std::nullopt : std::optional(found - rounds.begin());
}

Tokens headerLines(std::string_view source) {
    Tokens lines = headerTokens(source);
    // Courses write //@@ before a task, and Doxygen has //@brief.
    std::erase_if(lines, [](const Token& token) {
        const std::string& text = token.text;
        return !(text.starts_with(' ') || text.starts_with('\t') ||
                 roundOf({.text = text.substr(0, text.find_first_of(" \t"))}));
    });
    return lines;
}

/// An indented line continues the one above it, unless it begins with a keyword and that one is not
/// prose.
Tokens joinedLines(const Tokens& lines) {
    Tokens whole;
    bool isProse = false;
    for (const Token& line : lines) {
        const Tokens tokens = tokenize(line.text, line.line);
        const std::optional<std::size_t> round = tokens.empty() ? std::nullopt : roundOf(tokens[0]);
        if (!whole.empty() && line.text.starts_with("   ") && (isProse || !round) &&
            !whole.back().text.starts_with("   ")) {
            whole.back().text.append(" ").append(trimmed(line.text));
        } else if (!tokens.empty()) {
            whole.push_back(line);
            isProse = round == rounds.size() - 1 || tokens[0].is("about");
        }
    }
    return whole;
}

std::string proseAfter(std::string_view keyword, const Token& line) {
    const std::size_t end = line.text.find(keyword) + keyword.size();
    return printable(trimmed(std::string_view(line.text).substr(std::min(end, line.text.size()))));
}

/// Reads 2, 0.5f or -1e-3.
std::optional<double> realIn(TokenSpan tokens) {
    std::string text = spelled(tokens);
    std::erase(text, ' ');
    if (text.ends_with('f') || text.ends_with('F')) {
        text.pop_back();
    }
    return realNumberIn(text);
}

bool namesColumns(TokenSpan tokens) {
    const std::string name = lowerCase(spelled(tokens));
    return name == "w" || name == "nx" || name.find("width") != std::string::npos ||
           name.find("col") != std::string::npos;
}

class HeaderParser {
public:
    explicit HeaderParser(Tuning tuning) : m_tuning(std::move(tuning)) {}

    Header parse(std::string_view source) {
        const Tokens lines = headerLines(source);
        if (lines.size() > mostLines) {
            throw SourceError(lines[mostLines].line,
                              fmt::format("A header may have at most {} lines.", mostLines));
        }
        m_header.names.assign(factNames.begin(), factNames.end());
        std::vector<Tokens> later(rounds.size());
        for (const Token& line : joinedLines(lines)) {
            const std::optional<std::size_t> round = roundOf(begin(line));
            if (!round) {
                fail(inQuotes(m_tokens.front().text) +
                     " is not a word of the header. Most lines begin with param, in, out, inout, "
                     "scratch or run, and the manual lists the others under \"Kernel files\".");
            }
            *round == 0 ? read(line, 0) : later.at(*round).push_back(line);
        }
        declareVariants(later.at(roundOf({.text = "run"}).value()));
        for (std::size_t round = 1; round < rounds.size(); ++round) {
            for (const Token& line : later.at(round)) {
                read(line, round);
            }
        }
        checkRuns();
        return std::move(m_header);
    }

private:
    [[noreturn]] void fail(const std::string& message) const { throw SourceError(m_line, message); }

    /// Gives the line's keyword.
    const Token& begin(const Token& line) {
        m_tokens = tokenize(line.text, line.line);
        m_line = line.line;
        m_cursor = Cursor(m_tokens, m_line);
        return m_cursor.next();
    }

    void read(const Token& line, std::size_t round) {
        const Token& keyword = begin(line);
        const bool isMacro = keyword.is("let") && isMacroName(m_cursor.peek().text);
        if ((round < 3 && !isMacro && !keyword.is("search")) ||
            keyword.isOneOf({"expect", "bytes", "flops", "tolerance"})) {
            m_header.job += spelled(m_tokens) + "\n";
        }
        readLine(keyword, proseAfter(keyword.text, line));
    }

    void readLine(const Token& keyword, const std::string& prose) {
        const auto* role = std::ranges::find(roleWords, keyword.text);
        const auto* text = std::ranges::find_if(
            proseLines, [&](const auto& entry) { return keyword.is(entry.first); });
        if (role != roleWords.end()) {
            readBuffer(static_cast<BufferLine::Role>(role - roleWords.begin()));
        } else if (text != proseLines.end()) {
            std::string& whole = m_header.description.*text->second;
            const bool begins = whole.empty() || whole.ends_with('\n');
            whole += prose.empty() ? "\n\n" : (begins ? "" : " ") + prose;
        } else if (keyword.is("param")) {
            const std::string name = newName("the parameter's name");
            declare(name, readParameter(name, m_cursor, m_header, m_abbreviations));
        } else if (keyword.is("let")) {
            readLet(newName("a name"), m_cursor);
        } else if (keyword.is("search")) {
            readSearch();
        } else if (keyword.is("run")) {
            readRun();
        } else if (keyword.is("expect")) {
            readExpected();
        } else if (keyword.is("about")) {
            readAbout(prose, m_line, m_header.parameters);
        } else if (keyword.isOneOf({"sweep", "small", "record"})) {
            (keyword.is("sweep")   ? readSweep
             : keyword.is("small") ? readSmallCase
                                   : readRecordedSweep)(prose, m_line, m_header);
        } else if (keyword.is("tolerance")) {
            m_header.tolerance = realIn(m_cursor.rest()).value_or(-1);
            if (*m_header.tolerance < 0 || *m_header.tolerance >= 1) {
                fail("The tolerance must be a relative error below 1, such as 1e-5.");
            }
        } else if (keyword.isOneOf({"bytes", "flops", "steps"})) {
            (keyword.is("bytes")   ? m_header.bytes
             : keyword.is("flops") ? m_header.flops
                                   : m_header.steps) = formula(m_cursor.rest());
        }
    }

    Formula formula(TokenSpan tokens) const {
        return m_abbreviations.formula(tokens, m_line, m_header.names);
    }

    /// `readable` are the buffers whose element it may use.
    ElementFormula elementFormula(TokenSpan tokens, std::span<const BufferLine> readable) const {
        std::vector<std::string> names = m_header.names;
        names.insert(names.end(), {Formula::randomKeyName, "i"});
        for (const BufferLine& buffer : readable) {
            names.push_back(buffer.startsFilled() ? buffer.name + "[i]" : "");
        }
        return m_abbreviations.formula(tokens, m_line, names);
    }

    std::string newName(std::string_view what) {
        const std::string& name = m_cursor.expectWord(what).text;
        if (m_abbreviations.hasLet(name) ||
            std::ranges::count(m_header.names, name) +
                    std::ranges::count(m_header.buffers, name, &BufferLine::name) >
                0) {
            fail(inQuotes(name) + " is declared twice.");
        }
        return name;
    }

    void declare(const std::string& name, Parameter parameter) {
        for (std::size_t place = 0; place < parameter.choices.size(); ++place) {
            m_abbreviations.addWord(parameter.choices[place], place);
        }
        m_header.names.push_back(name);
        m_header.parameters.push_back(std::move(parameter));
    }

    void declareVariants(const Tokens& lines) {
        Parameter variant{.key = variantKeyName,
                          .label = "Variant",
                          .help = "Which run line of the header to launch. The first is the "
                                  "reference, and the others must give its result.",
                          .kind = Kind::Choice};
        for (const Token& line : lines) {
            if (begin(line).is("run")) {
                if (const std::string name = variantName();
                    std::ranges::count(variant.choices, name) == 0) {
                    variant.choices.push_back(name);
                }
            }
        }
        declare(variantKeyName, std::move(variant));
    }

    std::string variantName() {
        const TokenSpan name = m_cursor.until({":", "if"});
        const auto isPlain = [](const Token& token) {
            return token.isWord() || token.kind == Token::Kind::Number || token.is("-");
        };
        if (name.empty() || !std::ranges::all_of(name, isPlain) || m_cursor.atEnd()) {
            fail("A run line begins with the variant's name and a colon, as in \"run plain: "
                 "myKernel<<<...>>>(...)\".");
        }
        return spelled(name);
    }

    void checkRuns() {
        if (m_header.runs.empty()) {
            fail("The header has no run line. Add one such as \"//@ run plain: myKernel<<<n / 256, "
                 "256>>>(a, b, n)\".");
        }
        for (const RunLine& run : m_header.runs) {
            if (std::ranges::none_of(m_header.runs, [&](const RunLine& other) {
                    return other.variant == run.variant && !other.condition;
                })) {
                m_line = run.line;
                fail("The last run line of " + inQuotes(run.variant) +
                     " must have no condition, so that one always applies.");
            }
        }
    }

    void readSearch() {
        const std::string name = newName("a name");
        m_cursor.expect("=");
        std::vector<std::int64_t> values;
        for (const TokenSpan tokens : splitAtCommas(m_cursor.rest())) {
            values.push_back(m_abbreviations.formula(tokens, m_line, {})({}));
        }
        if (values.empty() || std::ranges::min(values) < 1) {
            fail("A search line lists numbers from 1 up, as in \"search ROWS = 16,8\".");
        }
        m_header.searched.set(name, values);
        const std::int64_t* found = m_tuning.find(name);
        const Tokens definition = tokenize(
            fmt::format("= {}", found && isAmong(*found, values) ? *found : values.front()),
            m_line);
        Cursor cursor(definition, m_line);
        readLet(name, cursor);
    }

    void readLet(const std::string& name, Cursor& cursor) {
        const bool isMacro = isMacroName(name) && cursor.peek().is("=");
        m_abbreviations.read(name, cursor);
        if (isMacro) {
            m_header.macros.set(name, formula(tokenize(name, m_line)));
        }
    }

    void readExpected() {
        const std::string name = m_cursor.expectWord("a buffer's name").text;
        const auto buffer = std::ranges::find(m_header.buffers, name, &BufferLine::name);
        if (buffer == m_header.buffers.end() || !buffer->isChecked()) {
            fail(inQuotes(name) + " is not an out or inout buffer.");
        }
        m_cursor.expect("=");
        buffer->expected = elementFormula(m_cursor.rest(), m_header.buffers);
    }

    void readBuffer(BufferLine::Role role) {
        const std::string name = newName("the buffer's name");
        m_cursor.expect(":");
        const std::string typeName = spelled(m_cursor.until({"["}));
        const std::optional<Scalar> type = isAmong(typeName, std::array{"half", "__half"})
                                               ? Scalar{Scalar::Kind::Float, 2}
                                               : scalarNamed(typeName);
        if (m_cursor.atEnd()) {
            fail("A buffer needs a type and a length, as in \"a: float[n]\".");
        }
        if (!type) {
            fail(inQuotes(typeName) + " is not a type that a buffer can have. Use char, short, int "
                                      "or long (signed or unsigned), half, float or double.");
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
                buffer.fill = elementFormula(m_cursor.rest(), {});
            }
        } else {
            m_cursor.expectEnd();
        }
        m_header.buffers.push_back(std::move(buffer));
    }

    void readRun() {
        RunLine run{m_line, variantName()};
        if (m_cursor.accept("if")) {
            run.condition = formula(m_cursor.until({":"}));
        }
        m_cursor.expect(":");
        if (std::ranges::any_of(m_header.runs, [&](const RunLine& other) {
                return lowerCase(other.variant) == lowerCase(run.variant) &&
                       (!other.condition || other.variant != run.variant);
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
        while (m_cursor.accept("::")) {
            launch.scope +=
                std::exchange(launch.kernel, m_cursor.expectWord("a kernel's name").text) + "::";
        }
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
        if (tokens.size() == 1 && tokens[0].isWord() && !m_abbreviations.hasLet(text) &&
            std::ranges::count(m_header.names, text) == 0) {
            fail(inQuotes(text) + " is neither a buffer nor a parameter. Declare it with an in, "
                                  "out, inout or param line.");
        }
        const std::optional<double> real = realIn(tokens);
        return real && !integerLiteral(tokens.back().text) ? LaunchLine::Argument(*real)
                                                           : formula(tokens);
    }

    Tuning m_tuning;
    Header m_header;
    Abbreviations m_abbreviations;
    Tokens m_tokens; ///< Of the line that is being read.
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

bool hasHeader(std::string_view source) {
    return std::ranges::any_of(headerLines(source), [](const Token& line) {
        return !isAmong(split(trimmed(line.text), ' ').front(), std::array{"author", "exercise"});
    });
}

Tokens headerStatements(std::string_view source) {
    return joinedLines(headerLines(source));
}

std::string headerProse(std::string_view source, std::string_view keyword) {
    for (const Token& line : headerStatements(source)) {
        if (tokenize(line.text).front().is(keyword)) {
            return proseAfter(keyword, line);
        }
    }
    return {};
}

Header parseHeader(std::string_view source, const Tuning& tuning) {
    return HeaderParser(tuning).parse(source);
}

bool isMacroName(std::string_view name) {
    return !name.empty() &&
           name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

bool isReservedName(std::string_view name) {
    constexpr std::array options{
        "banks",  "binary",  "csv",  "device",       "dump", "experiment", "help",   "i",
        "json",   "lanes",   "line", "max",          "min",  "request",    "sector", "series",
        "source", "timeout", "tune", variantKeyName, "via",  "whole",      "x"};
    return std::ranges::count(options, name) > 0 || findParameter(settingParameters(), name) ||
           name.starts_with('_');
}

} // namespace stridescope
