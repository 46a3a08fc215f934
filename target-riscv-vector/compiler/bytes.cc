// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/bytes.h"

#include <bit>
#include <numeric>

#include "llvm/Analysis/VectorUtils.h"

namespace loops {
namespace {

using namespace llvm;

constexpr int64_t kWord = 8;

// The size of the largest lanes, up to a word, that divide `sizes`, ORed.
int64_t LaneSize(int64_t sizes) {
  return int64_t{1} << std::countr_zero(static_cast<uint64_t>(sizes | kWord));
}

Value* AsLanes(Builder& builder, Value* value, int64_t lane) {
  return builder.CreateBitCast(
      value, FixedVectorType::get(builder.getIntNTy(8 * lane),
                                  SizeOf(value->getType()) / lane));
}

Value* Cut(Builder& builder, const Piece& piece) {
  Type* type = piece.value->getType();
  if (piece.size == SizeOf(type)) {
    return piece.value;
  }
  if (!type->isVectorTy() && SizeOf(type) <= kWord) {
    Value* bits =
        builder.CreateBitCast(piece.value, builder.getIntNTy(8 * SizeOf(type)));
    return builder.CreateTrunc(builder.CreateLShr(bits, 8 * piece.start),
                               builder.getIntNTy(8 * piece.size));
  }
  // Where it can, it keeps the lanes that made the value, so that LLVM sees
  // which of them are needed.
  Value* source = piece.value;
  while (auto* cast = dyn_cast<BitCastInst>(source)) {
    source = cast->getOperand(0);
  }
  const int64_t own = source->getType()->getScalarSizeInBits() / 8;
  const int64_t lane = LaneSize(piece.start | piece.size | SizeOf(type) | own);
  if (lane != own || !source->getType()->isVectorTy()) {
    source = AsLanes(builder, piece.value, lane);
  }
  return piece.size == lane
             ? builder.CreateExtractElement(source, piece.start / lane)
             : builder.CreateShuffleVector(
                   source, createSequentialMask(piece.start / lane,
                                                piece.size / lane, 0));
}

Value* JoinInWord(Builder& builder, ArrayRef<Piece> pieces, int64_t size) {
  Value* word = builder.getIntN(8 * size, 0);
  int64_t at = 0;
  for (const Piece& piece : pieces) {
    Value* bits = builder.CreateBitCast(Cut(builder, piece),
                                        builder.getIntNTy(8 * piece.size));
    word = builder.CreateOr(
        builder.CreateShl(builder.CreateZExt(bits, word->getType()), 8 * at),
        word);
    at += piece.size;
  }
  return word;
}

Value* JoinInVector(Builder& builder, ArrayRef<Piece> pieces, Type* type) {
  int64_t sizes = type->getScalarSizeInBits() / 8;
  for (const Piece& piece : pieces) {
    sizes |= piece.size;
  }
  const int64_t lane = LaneSize(sizes);
  const int64_t lanes = SizeOf(type) / lane;
  Value* vector = AsLanes(builder, PoisonValue::get(type), lane);
  int64_t at = 0;
  for (const Piece& piece : pieces) {
    const int64_t count = piece.size / lane;
    Value* part = Cut(builder, piece);
    if (count == 1) {
      vector = builder.CreateInsertElement(
          vector, builder.CreateBitCast(part, builder.getIntNTy(8 * lane)), at);
    } else {
      SmallVector<int, 16> blend = createSequentialMask(0, lanes, 0);
      std::iota(&blend[at], &blend[at] + count, lanes);
      vector = builder.CreateShuffleVector(
          vector,
          builder.CreateShuffleVector(
              AsLanes(builder, part, lane),
              createSequentialMask(0, count, lanes - count)),
          blend);
    }
    at += count;
  }
  return vector;
}

}  // namespace

int64_t SizeOf(Type* type) {
  return static_cast<int64_t>(type->getPrimitiveSizeInBits() / 8);
}

Type* TypeOfSize(LLVMContext& context, int64_t size) {
  if (size <= kWord) {
    return Type::getIntNTy(context, 8 * size);
  }
  const int64_t lane = LaneSize(size | 4);
  return FixedVectorType::get(Type::getIntNTy(context, 8 * lane), size / lane);
}

Value* Join(Builder& builder, ArrayRef<Piece> pieces, Type* type) {
  Value* joined = pieces.size() == 1 ? Cut(builder, pieces[0])
                  : type->isVectorTy() || SizeOf(type) > kWord
                      ? JoinInVector(builder, pieces, type)
                      : JoinInWord(builder, pieces, SizeOf(type));
  return builder.CreateBitCast(joined, type);
}

}  // namespace loops
