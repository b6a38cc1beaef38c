// mma.sync and ldmatrix. A product is added up in doubles and rounded once, so where it is not
// exact its last bits may differ from a tensor core's.

#include "core/simulate/access.h"
#include "core/simulate/families.h"
#include "core/simulate/meeting.h"
#include "core/simulate/numbers.h"

namespace stridescope::sim {
namespace {

constexpr int productColumns = 8;
constexpr int mostRows = 16;
constexpr int mostDepth = 32;

/// How many elements share a register, or for a double how many registers it is counted as.
int perRegister(ptx::Type type) {
    return std::max(4 / type.bytes, 1);
}

/// A matrix whose registers hold tiles of 8 rows, first down and then along. Within a tile, four
/// neighbouring lanes hold a row.
struct Fragment {
    std::array<std::array<double, mostDepth>, mostRows> values{};
    std::array<std::array<Origin, mostDepth>, mostRows> origins{};

    Fragment(const Meeting& meeting, int first, int registers, ptx::Type type, int rows) {
        const int each = perRegister(type);
        for (int place = 0; place < registers; ++place) {
            const std::array bits{meeting.source(first + place),
                                  type.bytes == 8 ? meeting.source(first + place, 1) : Row{}};
            const Row unset = meeting.origins(first + place);
            for (int lane = 0; lane < warpSize; ++lane) {
                for (int piece = 0; piece < each; ++piece) {
                    const int row = lane / 4 + place % (rows / 8) * 8;
                    const int column = (place / (rows / 8) * 4 + lane % 4) * each + piece;
                    std::uint64_t own =
                        laneOf<std::uint64_t>(bits.data(), lane) >> (8 * type.bytes * piece);
                    own &=
                        type.kind == ptx::Type::Kind::TensorFloat ? 0xFFFFE000 : ~std::uint64_t{0};
                    values[row][column] =
                        type.isInteger()
                            ? static_cast<double>(static_cast<std::int64_t>(extended(own, type)))
                            : realOf(own, type);
                    origins[row][column] = unset[lane];
                }
            }
        }
    }
};

/// `target` is the rows, `offset` the depth, and `negates` says that B's sign differs from A's.
void multiply(Meeting& meeting) {
    const Op& op = meeting.op();
    const int rows = op.target;
    const auto depth = static_cast<int>(op.offset);
    const int ofA = rows * depth / warpSize / perRegister(op.from);
    const int ofB = productColumns * depth / warpSize / perRegister(op.from);
    ptx::Type typeOfB = op.from;
    typeOfB.kind = !op.negates          ? op.from.kind
                   : op.from.isSigned() ? ptx::Type::Kind::Unsigned
                                        : ptx::Type::Kind::Signed;
    const Fragment a(meeting, 0, ofA, op.from, rows);
    const Fragment b(meeting, ofA, ofB, typeOfB, productColumns);
    const int each = perRegister(op.type);
    for (int place = 0; place < op.outs; ++place) {
        const std::array sums{meeting.source(ofA + ofB + place),
                              op.type.bytes == 8 ? meeting.source(ofA + ofB + place, 1) : Row{}};
        Row origins = meeting.origins(ofA + ofB + place);
        std::array<Row, 2> results{};
        for (int lane = 0; lane < warpSize; ++lane) {
            std::uint64_t bits = 0;
            for (int piece = 0; piece < each; ++piece) {
                const int element = place * each + piece;
                const int row = lane / 4 + element / 2 * 8;
                const int column = lane % 4 * 2 + element % 2;
                const std::uint64_t before =
                    laneOf<std::uint64_t>(sums.data(), lane) >> (16 * piece);
                double sum = op.type.isInteger() ? static_cast<std::int32_t>(before)
                                                 : realOf(before, op.type);
                for (int k = 0; k < depth; ++k) {
                    sum = op.type.bytes == 8 ? fused(a.values[row][k], b.values[column][k], sum)
                                             : sum + a.values[row][k] * b.values[column][k];
                }
                for (int k = 0; meeting.warp.hasUnset && k < depth; ++k) {
                    origins[lane] =
                        std::max({origins[lane], a.origins[row][k], b.origins[column][k]});
                }
                bits |=
                    op.type.isInteger()
                        ? static_cast<Word>(static_cast<std::int64_t>(
                              op.saturates ? std::clamp<double>(sum, INT32_MIN, INT32_MAX) : sum))
                        : bitsOfReal(sum, op.type) << (16 * piece);
            }
            setLane(results.data(), lane, bits);
        }
        for (int row = 0; row < op.out.at(place).rows; ++row) {
            meeting.setResult(place, row, results.at(row), origins);
        }
    }
    meeting.warp.block->outcome.effort += 400;
}

void decodeProduct(Decoder& in) {
    Op& op = in.op();
    constexpr std::array<std::array<int, 2>, 6> shapes{
        {{16, 4}, {16, 8}, {16, 16}, {16, 32}, {8, 4}, {8, 16}}};
    const auto [rows, depth] =
        shapes.at(in.choose({"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32", "m8n8k4", "m8n8k16"}));
    op.target = rows;
    op.offset = depth;
    op.saturates = in.take("satfinite");
    in.require(in.choose({"row", "col"}) == 0 && in.take("col"));
    in.ignore({"rn"});
    op.type = in.type();
    op.from = in.type();
    const ptx::Type typeOfB = in.type();
    op.negates = typeOfB != op.from;
    in.require(in.type() == op.type && op.type.bytes > 1 && typeOfB.bytes == op.from.bytes &&
               op.from.isInteger() == op.type.isInteger() && (!op.negates || op.from.isInteger()));
    const auto registersFor = [&](std::size_t operand, int elements, ptx::Type type) {
        in.require(std::ssize(in.itemsOf(operand)) * warpSize * perRegister(type) == elements);
        for (const ptx::Operand& item : in.itemsOf(operand)) {
            const ptx::Type held = type.bytes == 8 || type.isFloat() ? type : wordType;
            operand == 0 ? in.result(item, held) : in.source(item, held);
        }
    };
    registersFor(0, rows * productColumns, op.type);
    registersFor(1, rows * depth, op.from);
    registersFor(2, productColumns * depth, op.from);
    registersFor(3, rows * productColumns, op.type);
    meetAt(in, multiply, nullptr);
}

/// Each of the first lanes gives the address of a row of 16 bytes. `mode` is 1 to transpose.
void loadMatrices(Meeting& meeting) {
    const Op& op = meeting.op();
    const std::array addresses{meeting.source(0),
                               op.in[0].rows == 2 ? meeting.source(0, 1) : Row{}};
    const Mask givers = meeting.lanes & allLanes >> (warpSize - 8 * op.outs);
    Data data{};
    load(meeting.warp, *op.site, {addresses.data(), op.in[0].rows == 2, op.offset}, givers, data);
    for (int matrix = 0; matrix < op.outs; ++matrix) {
        Row origins{};
        const Row values = rowOf([&](int lane) {
            Word pair = 0;
            for (int piece = 0; piece < 2; ++piece) {
                const int along = lane % 4 * 2 + piece;
                const int giver = 8 * matrix + (op.mode == 1 ? along : lane / 4);
                const int column = op.mode == 1 ? lane / 4 : along;
                pair |= (data.words.at(column / 2)[giver] >> (column % 2 * 16) & 0xFFFF)
                        << (16 * piece);
                origins[lane] = std::max(origins[lane], data.origins.at(column / 2)[giver]);
            }
            return pair;
        });
        meeting.setResult(matrix, 0, values, origins);
    }
}

} // namespace

bool decodeMatrix(Decoder& in) {
    if (!in.is({"mma", "ldmatrix"})) {
        return false;
    }
    in.ignore({"sync", "aligned"});
    if (in.is({"mma"})) {
        decodeProduct(in);
        return true;
    }
    in.require(in.take("m8n8") && in.take("b16") &&
               in.itemsOf(0).size() == std::size_t{1} << in.choose({"x1", "x2", "x4"}));
    in.op().mode = in.take("trans") ? 1 : 0;
    in.ignore({"shared", "shared::cta"});
    for (const ptx::Operand& item : in.itemsOf(0)) {
        in.result(item, wordType);
    }
    Site& site = decodeAddress(in, in.operand(1), in.instruction().space(), Motion::Read);
    site.bytes = 16;
    site.elementBytes = 2;
    meetAt(in, loadMatrices, nullptr);
    return true;
}

} // namespace stridescope::sim
