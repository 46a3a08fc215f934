// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/edges.h"

namespace loops {
namespace {

using namespace llvm;

// A loop with no store takes a checkpoint this often, which bounds what
// abandoning it can lose.
constexpr int kTurnsToACheckpoint = 512;

enum Mark : uint8_t { kNew, kOpen, kDone };

ArrayRef<LoopOp> OpsOf(const LoopRegion& region, size_t block) {
  return {region.blocks[block].ops, region.blocks[block].op_count};
}

bool StaysInside(const LoopOp& op) {
  return op.opcode == LOOP_GO && op.args[0].value != LOOP_NO_BLOCK;
}

}  // namespace

Edges::Edges(Frame& frame)
    : frame_(frame),
      turns_left_(frame.NewVariable(frame.builder.getInt32Ty())) {
  const size_t count = frame.region.block_count;
  for (size_t i = 0; i < count; ++i) {
    starts_.push_back(frame.NewBlock());
  }
  from_outside_ = starts_;
  std::vector<uint8_t> marks(count, kNew);
  FindBackEdges(0, marks);

  // Back edges to one block become a nest, with the most frequent innermost.
  SmallVector<const LoopOp*> ops(make_first_range(back_edges_));
  sort(ops, [](const LoopOp* a, const LoopOp* b) {
    return std::pair(a->args[2].value, a->args[1].value) >
           std::pair(b->args[2].value, b->args[1].value);
  });
  for (const LoopOp* op : ops) {
    const size_t block = op->args[0].value;
    std::vector<bool> seen(count);
    BasicBlock* outer = frame.NewBlock();
    back_edges_[op] = {from_outside_[block],
                       ReachesWithoutCheckpoint(block, *op, seen)};
    Builder(outer).CreateBr(std::exchange(from_outside_[block], outer));
  }
  frame.builder.CreateStore(frame.builder.getInt32(kTurnsToACheckpoint),
                            turns_left_);
  frame.builder.CreateBr(from_outside_[0]);
}

void Edges::FindBackEdges(size_t block, std::vector<uint8_t>& marks) {
  marks[block] = kOpen;
  for (const LoopOp& op :
       make_filter_range(OpsOf(frame_.region, block), StaysInside)) {
    const size_t to = op.args[0].value;
    if (marks[to] == kOpen) {
      back_edges_[&op] = {};
    } else if (marks[to] == kNew) {
      FindBackEdges(to, marks);
    }
  }
  marks[block] = kDone;
}

bool Edges::ReachesWithoutCheckpoint(size_t block, const LoopOp& go,
                                     std::vector<bool>& seen) const {
  seen[block] = true;
  for (const LoopOp& op : OpsOf(frame_.region, block)) {
    if (op.opcode == LOOP_CHECKPOINT) {
      break;
    }
    if (&op == &go || (StaysInside(op) && !seen[op.args[0].value] &&
                       ReachesWithoutCheckpoint(op.args[0].value, go, seen))) {
      return true;
    }
  }
  return false;
}

void Edges::Leave() { frame_.builder.CreateRet(frame_.builder.getInt8(1)); }

void Edges::GoBack(const BackEdge& edge, int64_t place) {
  Builder& builder = frame_.builder;
  MDNode* unlikely = frame_.Rarely();
  const auto must_leave = [&] {
    return builder.CreateIsNeg(builder.CreateLoad(
        builder.getInt32Ty(), frame_.InEnv(frame_.region.layout.exit_request),
        true));
  };
  BasicBlock* pause = frame_.NewBlock();
  BasicBlock* latch = frame_.NewBlock();

  if (edge.is_lazy) {
    BasicBlock* next = frame_.NewBlock();
    Value* left =
        builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), turns_left_),
                          builder.getInt32(1));
    builder.CreateStore(left, turns_left_);
    builder.CreateCondBr(builder.CreateIsNull(left), pause, next, unlikely);
    builder.SetInsertPoint(next);
  }
  builder.CreateCondBr(must_leave(), pause, latch, unlikely);
  builder.SetInsertPoint(latch);
  builder.CreateBr(edge.header);

  builder.SetInsertPoint(pause);
  frame_.Checkpoint(place);
  if (edge.is_lazy) {
    BasicBlock* out = frame_.NewBlock();
    builder.CreateStore(builder.getInt32(kTurnsToACheckpoint), turns_left_);
    builder.CreateCondBr(must_leave(), out, latch, unlikely);
    builder.SetInsertPoint(out);
  }
  Leave();
}

void Edges::Go(const LoopOp& op) {
  if (!StaysInside(op)) {
    frame_.Checkpoint(op.args[1].value);
    Leave();
  } else if (back_edges_.contains(&op)) {
    GoBack(back_edges_.at(&op), op.args[1].value);
  } else {
    frame_.builder.CreateBr(from_outside_[op.args[0].value]);
  }
}

}  // namespace loops
