#pragma once

#include "core/language/code.h"

// Statements in two forms. OpenCL C 1.2 has no shuffles or votes, so they are emulated with
// barriers, which every work-item of a group must reach. In a function that has them, no work-item
// may therefore branch around one. It walks through with the others instead, and the variable
// ss_off says that it is only waiting: that holds the number of the branch or loop at whose end it
// takes part again, or -1 once it has returned.

namespace stridescope {

struct Statement {
    Fragment plain;          ///< As the source has it.
    Fragment inStep;         ///< Empty where `plain` under a test of ss_off will do.
    bool meets = false;      ///< It holds an emulated function.
    bool leavesLoop = false; ///< It holds a break or continue of a loop around it.
    bool returns = false;

    bool needsStep() const { return meets || leavesLoop || returns; }
    /// The form for a place that every work-item reaches.
    Fragment stepping() const;
};

/// An expression, after the emulated calls that were taken out of it.
struct Evaluated {
    Fragment before;
    Fragment code;
};

Statement expressionStatement(const Evaluated& expression);
/// The initialisers in `declaration` must test ss_off themselves.
Statement declarationStatement(const Evaluated& declaration);
/// They stay in the scope around them.
Statement sequenceOf(const std::vector<Statement>& statements);
Statement blockOf(const Statement& content);
/// `number` must be positive, and be used for nothing else.
Statement ifStatement(int number, const Evaluated& condition, const Statement& chosen,
                      const Statement& other);

struct Loop {
    int number = 0; ///< This one and the next must be used for nothing else.
    Fragment pragma;
    Statement start;
    Evaluated condition;
    Evaluated step;
    Statement body;
    bool testsAfterwards = false;
};

Statement loopStatement(const Loop& loop);
Statement breakStatement(int loop);
Statement continueStatement(int loop);
/// In step, the value goes to the variable ss_result.
Statement returnStatement(const Evaluated& value, bool hasValue);

} // namespace stridescope
