#include "core/language/kernel_survey.h"

#include "core/language/plain_code.h"

#include <set>

namespace stridescope {
namespace {

/// A cursor after the first place that has these texts in a row. It is at its end if none has.
Cursor after(TokenSpan tokens, std::initializer_list<std::string_view> phrase) {
    const auto found = std::ranges::search(
        tokens, phrase, [](const Token& token, std::string_view text) { return token.is(text); });
    return Cursor({found.end(), tokens.end()});
}

bool isFromMacro(const Token& token, const std::string& macro) {
    return token.macro == macro || token.is(macro);
}

} // namespace

FileSurvey::FileSurvey(const Source& source) : m_outline(plainCode(source.text())) {
    std::map<std::string, TokenSpan> withArguments;
    for (const Directive& directive : m_outline.directives()) {
        if (const TokenSpan body = directive.tokens.subspan(directive.is("define") ? 3 : 0);
            directive.is("define")) {
            const bool takesArguments = !body.empty() && body[0].is("(") && !body[0].followsBlank;
            (takesArguments ? withArguments : m_macros)[directive.tokens[2].text] = body;
        }
    }
    for (const auto& [name, body] : withArguments) {
        add(body, nullptr, 0, m_macrosWithArguments[name]);
    }
    add(m_outline.code(), nullptr, 0, m_code);
    m_items = itemsOf(m_code, source.language() == Language::Cuda
                                  ? std::set<std::string>{"__global__"}
                                  : std::set<std::string>{"__kernel", "kernel"});
}

void FileSurvey::add(TokenSpan tokens, const Token* use, int depth, Tokens& into) const {
    // A macro may name itself, or grow without end.
    constexpr int deepest = 3;
    constexpr std::size_t longest = 16;
    for (const Token& token : tokens) {
        if (const auto macro = m_macros.find(token.text);
            macro != m_macros.end() && depth < deepest && macro->second.size() <= longest &&
            into.size() < 1'000'000) {
            add(macro->second, use ? use : &token, depth + 1, into);
        } else {
            Token& added = into.emplace_back(token);
            added.line = use ? use->line : token.line;
            added.macro = use ? use->text : "";
        }
    }
}

std::vector<const OutlineItem*> FileSurvey::kernels() const {
    std::vector<const OutlineItem*> found;
    for (const OutlineItem& item : m_items) {
        found.insert(found.end(), item.isKernel ? 1 : 0, &item);
    }
    return found;
}

std::vector<TokenSpan> FileSurvey::bodiesOf(const std::string& name) const {
    std::vector<TokenSpan> bodies;
    for (const OutlineItem& item : m_items) {
        bodies.insert(bodies.end(), item.name == name ? 1 : 0, item.body);
    }
    if (const auto macro = m_macrosWithArguments.find(name); macro != m_macrosWithArguments.end()) {
        bodies.emplace_back(macro->second);
    }
    return bodies;
}

bool FileSurvey::macroNames(const std::string& macro, const std::string& word) const {
    const auto found = m_macrosWithArguments.find(macro);
    return found != m_macrosWithArguments.end() &&
           std::ranges::count(found->second, word, &Token::text) > 0;
}

Tokens FileSurvey::withoutTypedefs(TokenSpan tokens) const {
    Tokens plain;
    for (const Token& token : tokens) {
        const auto item = std::ranges::find(m_items, token.text, &OutlineItem::name);
        const TokenSpan definition = item == m_items.end() ? TokenSpan() : item->tokens;
        const bool isAlias =
            definition.size() > 3 && definition.size() < 8 && definition[0].is("typedef");
        std::ranges::copy(isAlias ? definition.subspan(1, definition.size() - 3)
                                  : TokenSpan(&token, 1),
                          std::back_inserter(plain));
    }
    return plain;
}

KernelSurvey::KernelSurvey(const FileSurvey& file, const OutlineItem& kernel)
    : m_file(file), m_kernel(kernel), m_code(kernel.body.begin(), kernel.body.end()) {
    std::set<std::string> seen{kernel.name};
    for (std::size_t i = 0; i < m_code.size(); ++i) {
        if (const std::string name = m_code[i].text;
            m_code[i].isWord() && seen.insert(name).second) {
            for (const TokenSpan body : file.bodiesOf(name)) {
                m_code.insert(m_code.end(), body.begin(), body.end());
            }
        }
    }
}

bool KernelSurvey::has(std::initializer_list<std::string_view> phrase) const {
    return !after(m_code, phrase).atEnd();
}

bool KernelSurvey::usesMacro(const std::string& macro) const {
    return !macro.empty() && std::ranges::count(m_code, macro, &Token::macro) > 0;
}

int KernelSurvey::dimensions() const {
    const auto uses = [this](std::string_view axis, std::string_view number) {
        return has({"threadIdx", ".", axis}) || has({"blockIdx", ".", axis}) ||
               has({"get_global_id", "(", number}) || has({"get_local_id", "(", number}) ||
               has({"get_group_id", "(", number});
    };
    return uses("z", "2") ? 3 : uses("y", "1") ? 2 : 1;
}

BufferLine::Role KernelSurvey::roleOf(const std::string& pointer) const {
    bool reads = false;
    bool writes = false;
    const TokenSpan body = m_kernel.body;
    for (std::size_t i = 1; i < body.size(); ++i) {
        const bool isByMacro = m_file.macroNames(body[i].text, pointer);
        if (!(body[i].is(pointer) || isByMacro) || body[i - 1].is(".")) {
            continue;
        }
        Cursor cursor(body.subspan(i + 1));
        const bool isElement = isByMacro || cursor.peek().is("[") || body[i - 1].is("*");
        while (cursor.peek().isOneOf({"[", "(", "."})) {
            cursor.accept(".") ? void(cursor.next()) : void(cursor.bracketed());
        }
        // A pointer that is handed on may be used for anything.
        const bool changes =
            !isElement || body[i - 1].is("&") ||
            cursor.peek().isOneOf({"+=", "-=", "*=", "/=", "&=", "|=", "^=", "++", "--"});
        writes = writes || changes || cursor.peek().is("=");
        reads = reads || changes || !cursor.peek().is("=");
    }
    return !writes ? BufferLine::Role::In : reads ? BufferLine::Role::InOut : BufferLine::Role::Out;
}

bool KernelSurvey::hasOnePerGroup(const std::string& pointer) const {
    return has({pointer, "[", "blockIdx", ".", "x", "]"}) ||
           has({pointer, "[", "get_group_id", "(", "0", ")", "]"});
}

bool KernelSurvey::multipliesBy(const std::string& size) const {
    for (std::size_t i = 1; i + 1 < m_code.size(); ++i) {
        if (m_code[i].is("*") &&
            (isFromMacro(m_code[i - 1], size) || isFromMacro(m_code[i + 1], size))) {
            return true;
        }
    }
    return false;
}

std::optional<NamedNumber> KernelSurvey::valueOf(TokenSpan tokens, int depth) const {
    if (tokens.empty() || tokens.size() > 12 || depth > 2) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    std::vector<std::int64_t> values;
    NamedNumber number{.macro = tokens.front().macro};
    for (const Token& token : tokens) {
        number.macro = token.macro == number.macro ? number.macro : "";
        if (const auto value =
                token.isWord()
                    ? valueOf(after(m_file.code(), {token.text, "="}).until({";", ","}), depth + 1)
                    : std::nullopt) {
            names.push_back(token.text);
            values.push_back(value->value);
            number.macro = tokens.size() == 1 ? value->macro : "";
        }
    }
    try {
        number.value = Formula(tokens, 0, names)(values);
    } catch (const SourceError&) {
        return std::nullopt;
    }
    return number.value > 0 && number.value <= INT32_MAX ? std::optional(number) : std::nullopt;
}

std::vector<NamedNumber> KernelSurvey::valuesOf(const std::vector<TokenSpan>& parts) const {
    std::vector<NamedNumber> sizes;
    std::int64_t items = 1;
    for (const TokenSpan part : parts) {
        const std::optional<NamedNumber> size = valueOf(part);
        items *= size ? size->value : 0;
        if (items < 1 || items > 1024 || parts.size() > 3) {
            return {};
        }
        sizes.push_back(*size);
    }
    return sizes;
}

std::vector<NamedNumber> KernelSurvey::groupSize() const {
    const std::vector<TokenSpan> launch =
        splitAtCommas(after(m_file.code(), {m_kernel.name, "<<<"}).until({">>>"}));
    if (launch.size() > 1 && !launch[1].empty()) {
        const std::string& name = launch[1].front().text;
        for (Cursor list :
             {after(launch[1], {"dim3", "("}), after(m_file.code(), {"dim3", name, "("}),
              after(m_file.code(), {"dim3", name, "{"}),
              after(m_file.code(), {name, "=", "dim3", "("}), Cursor(launch[1])}) {
            if (std::vector<NamedNumber> sizes = valuesOf(splitAtCommas(list.until({")", "}"})));
                !sizes.empty()) {
                return sizes;
            }
        }
    }
    for (const char* keyword : {"__shared__", "__local", "local"}) {
        if (Cursor tile = after(m_code, {keyword});
            !tile.until({"[", ";"}).empty() && tile.peek().is("[")) {
            return valuesOf(std::vector(dimensions(), tile.bracketed()));
        }
    }
    return {};
}

std::optional<NamedNumber> KernelSurvey::fixedSize() const {
    constexpr std::size_t mostTried = 2000;
    std::optional<NamedNumber> largest;
    const TokenSpan code = TokenSpan(m_code).first(std::min(m_code.size(), mostTried));
    for (std::size_t i = 1; i < code.size(); ++i) {
        const bool isConstant = !code[i].macro.empty() || !m_file.bodiesOf(code[i].text).empty();
        if (!isConstant || !code[i - 1].isOneOf({"<", ">=", "*"}) || !code[i - 1].macro.empty()) {
            continue;
        }
        const TokenSpan rest = code.subspan(i);
        const auto end = std::find_if(rest.begin() + 1, rest.end(), [&](const Token& token) {
            return token.macro.empty() || token.macro != rest.front().macro;
        });
        if (const auto size = valueOf({rest.begin(), end});
            size && (!largest || size->value > largest->value)) {
            largest = size;
        }
    }
    return largest;
}

} // namespace stridescope
