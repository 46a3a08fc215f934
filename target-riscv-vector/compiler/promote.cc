// SPDX-License-Identifier: GPL-2.0-or-later
// SSA for the CPU state, by ranges of bytes.
//
// Vector registers are written and read in many sizes, which LLVM's own passes
// would cut up into the smallest. Here each read takes just the bytes that it
// wants from the writes that reach it, and a phi is as wide as its reader.

#include <map>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "target-riscv-vector/compiler/frame.h"

namespace loops {
namespace {

using namespace llvm;

// The offset and the size of some bytes.
using Range = std::pair<int64_t, int64_t>;
using Pieces = SmallVector<Piece, 2>;

class Promoter {
 public:
  // Each call of `mark` stores what has changed in `space`: to `outer` if there
  // is one, and else to memory.
  Promoter(Frame& frame, Value* space, Function* mark, Value* outer)
      : frame_(frame),
        space_(space),
        mark_(mark),
        outer_(outer),
        builder_(frame.builder),
        size_(frame.region.layout.size +
              8 * static_cast<int64_t>(frame.counters.size())),
        order_(&frame.function),
        dominators_(frame.function) {}

  void Run() {
    FindWrites();
    FindDirty();
    for (BasicBlock* block : order_) {
      Rewrite(*block);
    }
    // This makes more of them.
    while (!unfinished_.empty()) {
      const auto [phi, offset] = unfinished_.pop_back_val();
      for (BasicBlock* from : predecessors(phi->getParent())) {
        const int known = phi->getBasicBlockIndex(from);
        phi->addIncoming(
            known >= 0 ? phi->getIncomingValue(known)
                       : Read(*from->getTerminator(), offset, phi->getType()),
            from);
      }
    }
    for (const auto& [call, may_have_trapped] : checkpoints_) {
      if (may_have_trapped) {
        AbandonIfTrapped(*cast<Instruction>(call));
      }
    }
  }

 private:
  struct Block {
    // By byte: what it writes, and what may be written since its dominator.
    BitVector writes;
    BitVector merges;
    // By the index of a shape: what may have changed since a checkpoint.
    BitVector dirty_in;
    BitVector dirty_out;
    // By offset, with no overlap: what it has written so far.
    std::map<int64_t, Piece> written;
    std::map<Range, Value*> arriving;
  };

  // A kind of write, which a checkpoint repeats to memory.
  struct Shape {
    Type* type;
    size_t index;
  };

  // In the place of a shape: floating point that the host may have trapped on.
  static constexpr size_t kUntested = 0;

  std::optional<Range> RangeOf(const Instruction& access) const {
    const Value* pointer = getLoadStorePointerOperand(&access);
    APInt offset(64, 0);
    if (pointer == nullptr ||
        pointer->stripAndAccumulateConstantOffsets(access.getDataLayout(),
                                                   offset, true) != space_) {
      return {};
    }
    return Range(offset.getSExtValue(), SizeOf(getLoadStoreType(&access)));
  }

  bool IsCheckpoint(const Instruction& instruction) const {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call != nullptr && call->getCalledOperand() == mark_;
  }

  void FindWrites() {
    for (BasicBlock* block : order_) {
      BitVector& writes = blocks_[block].writes;
      writes.resize(size_);
      for (Instruction& instruction : *block) {
        const auto range = RangeOf(instruction);
        if (range && isa<StoreInst>(instruction)) {
          writes.set(range->first, range->first + range->second);
          shapes_.try_emplace(*range, getLoadStoreType(&instruction),
                              shapes_.size() + 1);
        }
      }
    }
  }

  void Follow(const Instruction& instruction, BitVector& dirty) const {
    if (IsCheckpoint(instruction)) {
      dirty.reset();
    } else if (IsTrapTest(instruction)) {
      dirty.set(kUntested);
    } else if (isa<StoreInst>(instruction)) {
      if (const auto range = RangeOf(instruction)) {
        dirty.set(shapes_.at(*range).index);
      }
    }
  }

  void FindDirty() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (BasicBlock* block : order_) {
        BitVector dirty(shapes_.size() + 1);
        for (BasicBlock* from : predecessors(block)) {
          dirty |= blocks_.at(from).dirty_out;
        }
        Block& own = blocks_.at(block);
        if (own.dirty_in != dirty) {
          own.dirty_in = dirty;
          for (const Instruction& instruction : *block) {
            Follow(instruction, dirty);
          }
          own.dirty_out = dirty;
          changed = true;
        }
      }
    }
  }

  const BitVector& Merges(BasicBlock* block, BasicBlock* dominator) {
    BitVector& merges = blocks_.at(block).merges;
    if (merges.empty()) {
      merges.resize(size_);
      SmallPtrSet<BasicBlock*, 16> seen = {dominator};
      SmallVector<BasicBlock*> left(predecessors(block));
      while (!left.empty()) {
        BasicBlock* each = left.pop_back_val();
        if (seen.insert(each).second) {
          merges |= blocks_.at(each).writes;
          append_range(left, predecessors(each));
        }
      }
    }
    return merges;
  }

  Value* Home(Builder& builder, int64_t offset) const {
    const auto in_env = [&](int64_t at) {
      return builder.CreatePtrAdd(frame_.function.getArg(0),
                                  builder.getInt64(at));
    };
    const int64_t beyond = offset - frame_.region.layout.size;
    if (beyond < 0) {
      return in_env(offset);
    }
    const Counter& counter = frame_.counters[beyond / 8];
    Value* cpu = builder.CreateZExt(
        builder.CreateLoad(builder.getInt32Ty(),
                           in_env(frame_.region.layout.cpu_index)),
        builder.getInt64Ty());
    return builder.CreateIntToPtr(
        builder.CreateAdd(
            builder.CreateMul(cpu, builder.getInt64(counter.cpu_stride)),
            builder.getInt64(counter.address)),
        builder.getPtrTy());
  }

  // A phi, or in the entry a load.
  Piece Arriving(BasicBlock* block, Range range, Type* wanted) {
    Value*& value = blocks_.at(block).arriving[range];
    if (value == nullptr) {
      Builder builder(block, block->begin());
      Type* type = SizeOf(wanted) == range.second
                       ? wanted
                       : TypeOfSize(wanted->getContext(), range.second);
      if (block == frame_.entry) {
        value = builder.CreateAlignedLoad(type, Home(builder, range.first),
                                          Align());
      } else {
        value = builder.CreatePHI(type, 2);
        unfinished_.emplace_back(cast<PHINode>(value), range.first);
      }
    }
    return {value, 0, range.second};
  }

  // Appends the bytes from `at` to `end`, as they are at the block's start.
  void FindBefore(BasicBlock* block, int64_t at, int64_t end, Type* wanted,
                  Pieces& pieces) {
    if (block == frame_.entry) {
      pieces.push_back(Arriving(block, {at, end - at}, wanted));
      return;
    }
    BasicBlock* dominator = dominators_[block]->getIDom()->getBlock();
    const BitVector& merges = Merges(block, dominator);
    while (at < end) {
      const int64_t found = merges.find_first_in(at, end, !merges[at]);
      const int64_t next = found < 0 ? end : found;
      if (merges[at]) {
        pieces.push_back(Arriving(block, {at, next - at}, wanted));
      } else {
        Find(dominator, at, next, wanted, pieces);
      }
      at = next;
    }
  }

  // The same after what the block has written so far.
  void Find(BasicBlock* block, int64_t at, int64_t end, Type* wanted,
            Pieces& pieces) {
    const auto& written = blocks_.at(block).written;
    auto next = written.upper_bound(at);
    if (next != written.begin()) {
      --next;
    }
    for (; next != written.end() && next->first < end; ++next) {
      const auto& [start, piece] = *next;
      if (start > at) {
        FindBefore(block, at, start, wanted, pieces);
        at = start;
      }
      const int64_t size = std::min(end, start + piece.size) - at;
      if (size > 0) {
        pieces.push_back({piece.value, piece.start + at - start, size});
        at += size;
      }
    }
    if (at < end) {
      FindBefore(block, at, end, wanted, pieces);
    }
  }

  Value* Read(Instruction& before, int64_t offset, Type* type) {
    Pieces pieces;
    Find(before.getParent(), offset, offset + SizeOf(type), type, pieces);
    builder_.SetInsertPoint(&before);
    return Join(builder_, pieces, type);
  }

  static void Note(std::map<int64_t, Piece>& written, int64_t offset,
                   Value* value) {
    const int64_t size = SizeOf(value->getType());
    for (const int64_t cut : {offset, offset + size}) {
      auto next = written.lower_bound(cut);
      if (next != written.begin()) {
        auto& [start, piece] = *--next;
        const int64_t kept = cut - start;
        if (kept < piece.size) {
          written[cut] = {piece.value, piece.start + kept, piece.size - kept};
          piece.size = kept;
        }
      }
    }
    written.erase(written.lower_bound(offset),
                  written.lower_bound(offset + size));
    written[offset] = {value, 0, size};
  }

  Value* Store(Value* value, int64_t offset) {
    return outer_ != nullptr
               ? builder_.CreateStore(
                     value,
                     builder_.CreatePtrAdd(outer_, builder_.getInt64(offset)))
               : builder_.CreateAlignedStore(value, Home(builder_, offset),
                                             Align(), true);
  }

  // Nothing in here can fail, so memory goes from one checkpoint to the next.
  void Commit(CallInst& checkpoint, const BitVector& dirty) {
    SmallVector<std::pair<Range, Type*>> changed;
    for (const auto& [range, shape] : shapes_) {
      if (dirty[shape.index]) {
        changed.emplace_back(range, shape.type);
      }
    }
    sort(changed, [](const auto& a, const auto& b) {
      return Range(-a.first.second, a.first.first) <
             Range(-b.first.second, b.first.first);
    });
    builder_.SetInsertPoint(&checkpoint);
    if (mark_ == frame_.checkpoint) {
      checkpoints_.emplace_back(
          Store(checkpoint.getArgOperand(0), frame_.region.layout.place),
          dirty[kUntested]);
    }
    BitVector stored(size_);
    for (const auto& [range, type] : changed) {
      const auto [offset, size] = range;
      if (stored.find_first_unset_in(offset, offset + size) >= 0) {
        stored.set(offset, offset + size);
        Store(Read(checkpoint, offset, type), offset);
      }
    }
  }

  void Rewrite(BasicBlock& block) {
    Block& own = blocks_.at(&block);
    BitVector dirty = own.dirty_in;
    for (Instruction& instruction : make_early_inc_range(block)) {
      const auto range = RangeOf(instruction);
      if (IsCheckpoint(instruction)) {
        Commit(cast<CallInst>(instruction), dirty);
      } else if (range && isa<LoadInst>(instruction)) {
        instruction.replaceAllUsesWith(
            Read(instruction, range->first, instruction.getType()));
      } else if (range) {
        Note(own.written, range->first, instruction.getOperand(0));
      }
      Follow(instruction, dirty);
      if (range || IsCheckpoint(instruction)) {
        instruction.eraseFromParent();
      }
    }
  }

  void AbandonIfTrapped(Instruction& before) {
    BasicBlock* first = before.getParent();
    BasicBlock* rest = first->splitBasicBlock(&before);
    first->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(first);
    frame_.AbandonIf(builder_.CreateIsNotNull(
        builder_.CreateLoad(builder_.getInt32Ty(),
                            frame_.InEnv(frame_.region.layout.trapped), true)));
    builder_.CreateBr(rest);
  }

  Frame& frame_;
  Value* space_;
  Function* mark_;
  Value* outer_;
  Builder& builder_;
  int64_t size_;
  ReversePostOrderTraversal<Function*> order_;
  DominatorTree dominators_;
  std::map<const BasicBlock*, Block> blocks_;
  std::map<Range, Shape> shapes_;
  SmallVector<std::pair<PHINode*, int64_t>> unfinished_;
  SmallVector<std::pair<Value*, bool>> checkpoints_;
};

// Gives each checkpoint its own way out. A shared one would want each value in
// one register, and the copies would be made on every turn.
void SplitAbandon(Frame& frame) {
  const auto is_held = [&](const Instruction& each) {
    return isa<StoreInst>(each) &&
           getUnderlyingObject(each.getOperand(1)) == frame.held;
  };
  DenseMap<BasicBlock*, BasicBlock*> checkpoints;
  DenseMap<BasicBlock*, BasicBlock*> ways_out;
  for (BasicBlock* block : ReversePostOrderTraversal(&frame.function)) {
    BasicBlock* from = block->getUniquePredecessor();
    BasicBlock* last = from == nullptr || any_of(*block, is_held)
                           ? block
                           : checkpoints.at(from);
    checkpoints[block] = last;
    if (is_contained(successors(block), frame.abandon)) {
      BasicBlock*& way_out = ways_out[last];
      if (way_out == nullptr) {
        ValueToValueMapTy none;
        way_out = CloneBasicBlock(frame.abandon, none, "", &frame.function);
      }
      block->getTerminator()->replaceSuccessorWith(frame.abandon, way_out);
    }
  }
  frame.abandon->eraseFromParent();
}

}  // namespace

void Promote(Frame& frame) {
  Promoter(frame, frame.state, frame.checkpoint,
           frame.holds_checkpoints ? frame.held : nullptr)
      .Run();
  if (frame.holds_checkpoints) {
    SplitAbandon(frame);
    for (BasicBlock& block : frame.function) {
      if (isa<ReturnInst>(block.getTerminator())) {
        Builder(block.getTerminator()).CreateCall(frame.flush);
      }
    }
    Promoter(frame, frame.held, frame.flush, nullptr).Run();
  }
}

}  // namespace loops
