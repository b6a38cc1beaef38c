#pragma once

#include "core/language/declarations.h"
#include "core/language/lockstep.h"
#include "core/language/program.h"
#include "core/language/types.h"

#include <deque>

namespace stridescope {

/// Translates CUDA's device code to OpenCL C 1.2 in one pass, which parses, finds types and writes.
/// A function is read again for each set of template arguments and address spaces that it is called
/// with. Whatever is not known to mean the same in both languages is refused with a SourceError.
/// Its members are in the files translate_*.cpp.
class Translator {
public:
    Translator(const Declarations& declarations, WarpStyle warps);

    KernelSignature addKernel(const Declaration& kernel, const Tokens& templateArguments, int line);
    ProgramText finish(const std::string& helpers);

private:
    /// An expression.
    struct Operand {
        Type type;
        Fragment code;
        std::optional<std::int64_t> constant;
        std::optional<SpaceId> place; ///< Where it is, if it can be assigned to.
        Fragment address;             ///< For a vector's component, to which & cannot be applied.
    };

    /// Memory that only a kernel can declare. Functions that use it are passed a pointer.
    struct Storage {
        enum class Kind { Shared, DynamicShared, Buffer };

        Kind kind = Kind::Shared;
        std::string name;
        int number = 0;
        int line = 0;
        Type type;
        SpaceId space = SpaceId::Local;

        Fragment pointer() const;
    };

    struct Symbol {
        Operand value;
        bool isType = false;
        const Storage* storage = nullptr;
    };

    using Names = std::map<std::string, Symbol>;

    /// The words of a declaration that come before its names.
    struct Specifiers {
        Type type;
        bool isTypedef = false;
        bool isStatic = false;
        bool isExtern = false;
        bool isShared = false;
        bool isConstantMemory = false;
        bool isDevice = false;
        bool isConstexpr = false;
        std::int64_t alignment = 0;
    };

    struct Declarator {
        std::string name; ///< It is empty in a cast.
        int line = 0;
        Type type;
        bool isReference = false;
        TokenSpan preset; ///< A parameter's default.
    };

    /// One translation of a function.
    struct Instance {
        Fragment name; ///< It is empty while the function is being translated.
        Type result;
        std::vector<const Storage*> storage;
        bool isInStep = false;
        KernelSignature signature;
    };

    /// A function with its template's arguments and its parameters.
    struct Candidate {
        const Declaration* declaration = nullptr;
        Names bindings;
        std::vector<Declarator> parameters;
    };

    /// All that belongs to the function being read. Outside any function it has no scopes.
    struct Frame {
        Cursor cursor;
        std::vector<Names> scopes;
        Instance* instance = nullptr;
        std::string bindingsText;
        Fragment before;        ///< The emulated calls that the current expression must make first.
        std::vector<int> loops; ///< A switch counts as 0.
    };

    /// Reads other tokens, and perhaps in other scopes, for as long as it lives.
    class Detour {
    public:
        Detour(Translator& translator, TokenSpan tokens);
        Detour(Translator& translator, TokenSpan tokens, std::vector<Names> scopes);
        ~Detour();
        Detour(const Detour&) = delete;
        Detour& operator=(const Detour&) = delete;

    private:
        Translator& m_translator;
        Nesting m_nesting;
        Cursor m_cursor;
        std::optional<Frame> m_frame;
    };

    Cursor& cursor() { return m_frame.cursor; }
    bool isInStep() const { return m_frame.instance && m_frame.instance->isInStep; }
    [[noreturn]] void refuse(const std::string& construct, const std::string& advice = {}) const;

    // translate_names.cpp
    const Symbol* find(const std::string& name);
    void define(const Declarator& declarator, const Symbol& symbol);
    void skipNamespaces();
    Operand use(const Symbol& symbol, int line);
    void need(const Storage* storage);
    [[noreturn]] void refuseName(const Token& name) const;

    // translate_types.cpp
    std::optional<Type> builtInType(const std::string& name);
    /// A struct with the members and the layout of one of CUDA's vectors.
    const StructType& structOf(Scalar scalar, std::int64_t count);
    bool startsType();
    Specifiers specifiers();
    bool readQualifier(Specifiers& read);
    void readAttribute(std::int64_t& alignment);
    Type namedType();
    Type structType();
    void readFields(StructType& structure, bool isUnion, std::int64_t alignment);
    Type enumType();
    Declarator declarator(Type type);
    Type withDimensions(const Type& element);
    Type typeName();
    Type withNewSpaces(Type type);

    // translate_variables.cpp
    Statement declaration();
    Statement variable(const Specifiers& read, Declarator named);
    void defineStorage(const Specifiers& read, const Declarator& named);
    void defineFileConstant(const Specifiers& read, Declarator named);
    Operand initialiser(Type& type);
    Fragment listedValues(Type& type);
    Fragment guarded(const Operand& value) const;

    // translate_expressions.cpp
    Operand expression();
    Operand assignment();
    Operand conditional();
    Operand binary(int lowest);
    Operand combined(Operand left, const Token& sign, const Operand& right);
    Operand unary();
    Operand addressOf(const Operand& object);
    Operand postfix(Operand operand);
    Operand member(const Operand& object);
    Operand primary();
    Operand literal();
    static Operand constantOf(std::int64_t value, const Type& type);
    Operand named();
    Operand sizeOfOperand();
    Operand construction(Type type);
    Operand cast(const Type& type, const Operand& operand);
    Operand decayed(const Operand& operand) const;
    Operand converted(const Operand& operand, const Type& type);
    void tie(const Type& first, const Type& second);
    std::int64_t constantExpression(const std::string& what);
    void refuseHoisting(std::size_t lengthBefore, const std::string& place) const;

    // translate_functions.cpp
    Operand call(const Token& name);
    std::optional<Candidate> bestCandidate(const Token& name, TokenSpan templateArguments,
                                           const std::vector<Operand>& arguments);
    std::optional<Candidate> candidate(const Declaration& function, TokenSpan templateArguments,
                                       const std::vector<Operand>& arguments);
    std::vector<Declarator> parametersOf(const Declaration& function, const Names& bindings);
    Operand callOf(Candidate chosen, std::vector<Operand> arguments);
    const Instance& instance(Candidate chosen);
    void translateFunction(const Candidate& chosen, Instance& made);
    Fragment openKernel(const Candidate& chosen, Instance& made, std::vector<Fragment>& parameters);
    bool usesWarp(const Declaration& function);

    // translate_built_ins.cpp
    static bool isBuiltInFunction(const std::string& name);
    static bool isWarpFunction(const std::string& name);
    std::optional<Operand> builtInValue(const Token& name);
    Operand builtInCall(const Token& name, const std::vector<Operand>& arguments);
    void checkNumbers(const Token& name, std::span<const Operand> arguments,
                      std::size_t count) const;
    Operand mathsCall(const Token& name, const std::vector<Operand>& arguments);
    Operand atomicCall(const Token& name, const std::vector<Operand>& arguments);
    Operand warpCall(const Token& name, std::vector<Operand> arguments);
    Operand printfCall(const std::vector<Operand>& arguments);
    Operand hoisted(const Type& type, const Fragment& callCode);

    // translate_statements.cpp
    Statement statement();
    Statement block();
    Statement scopedStatement();
    Statement branch();
    Statement loop(const Fragment& pragma);
    Statement switchPart();
    Statement jump();
    Evaluated evaluated(const Fragment& code);
    Evaluated condition();

    const Declarations& m_declarations;
    WarpStyle m_warps;
    Frame m_frame;
    Names m_fileNames;
    std::set<const Token*> m_begun; ///< The declarations outside functions that have been read.
    std::map<std::string, Instance> m_instances;
    std::map<std::string, Storage> m_storage;
    std::deque<StructType> m_structs;
    std::map<std::string, StructType> m_vectorStructs;
    std::map<const Declaration*, bool> m_usesWarp;
    Spaces m_spaces;
    Fragment m_output;
    int m_lastNumber = 0;
    int m_depth = 0;
    std::int64_t m_work = 0; ///< The tokens that have been read, so that no file can take long.
};

} // namespace stridescope
