// SPDX-License-Identifier: GPL-2.0-or-later
// A region's ops in LLVM's.

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "target-riscv-vector/compiler/calls.h"
#include "target-riscv-vector/compiler/edges.h"
#include "target-riscv-vector/compiler/scalar_ops.h"

namespace loops {
namespace {

using namespace llvm;

class Lowering {
 public:
  explicit Lowering(Frame& frame)
      : frame_(frame),
        builder_(frame.builder),
        layout_(frame.region.layout),
        edges_(frame),
        calls_(frame) {}

  void Run() {
    for (size_t i = 0; i < frame_.region.block_count; ++i) {
      const LoopBlock& block = frame_.region.blocks[i];
      labels_.clear();
      Enter(edges_.Start(i));
      for (const LoopOp& op : ArrayRef(block.ops, block.op_count)) {
        Emit(op);
      }
    }
    WeighBranches();
    calls_.Finish();
    if (frame_.holds_checkpoints && frame_.region.may_fault) {
      GuardAccesses(frame_);
    }
    // Promote() may still need it.
    BasicBlock* start = frame_.entry->getSingleSuccessor();
    frame_.entry->getTerminator()->eraseFromParent();
    Builder(frame_.entry)
        .CreateCondBr(builder_.getTrue(), start, frame_.abandon);
    EliminateUnreachableBlocks(frame_.function);
    DominatorTree dominators(frame_.function);
    SmallVector<AllocaInst*> variables;
    for (Instruction& instruction : *frame_.entry) {
      auto* variable = dyn_cast<AllocaInst>(&instruction);
      if (variable != nullptr && isAllocaPromotable(variable)) {
        variables.push_back(variable);
      }
    }
    PromoteMemToReg(variables, dominators);
  }

 private:
  using Temp = std::pair<int64_t, unsigned>;

  void Enter(BasicBlock* block) {
    known_.clear();
    builder_.SetInsertPoint(block);
  }

  BasicBlock* Label(const LoopOperand& label) {
    BasicBlock*& block = labels_[label.value];
    if (block == nullptr) {
      block = frame_.NewBlock();
    }
    return block;
  }

  AllocaInst* Variable(const LoopOperand& temp) {
    AllocaInst*& variable = variables_[{temp.value, temp.bits}];
    if (variable == nullptr) {
      variable = frame_.NewVariable(builder_.getIntNTy(temp.bits));
    }
    return variable;
  }

  bool IsFloatRegister(const LoopOperand& operand) const {
    return operand.kind == LOOP_FIELD && operand.value >= layout_.fpr &&
           operand.value < layout_.fpr + 32 * 8;
  }

  // A single-precision value is kept apart from its box, so that it can stay in
  // a vector register from one turn to the next.
  Value* ReadBoxed(int64_t offset) {
    return Join(builder_,
                {{frame_.Read(builder_.getFloatTy(), offset), 0, 4},
                 {frame_.Read(builder_.getInt32Ty(), offset + 4), 0, 4}},
                builder_.getInt64Ty());
  }

  void WriteHalves(Value* value, int64_t offset, uint32_t upper = UINT32_MAX) {
    frame_.Write(Join(builder_, {{value, 0, 4}}, builder_.getFloatTy()),
                 offset);
    frame_.Write(builder_.getInt32(upper), offset + 4);
  }

  void WriteFloat(Value* value, int64_t offset) {
    const KnownBits upper =
        computeKnownBits(value, frame_.function.getDataLayout())
            .extractBits(32, 32);
    if (upper.isConstant() && !(isa<Constant>(value) && !upper.isAllOnes())) {
      WriteHalves(value, offset, upper.getConstant().getZExtValue());
    } else {
      frame_.Write(builder_.CreateBitCast(value, builder_.getDoubleTy()),
                   offset);
    }
  }

  Value* Get(const LoopOperand& operand) {
    IntegerType* type = builder_.getIntNTy(operand.bits);
    if (operand.kind == LOOP_CONSTANT) {
      return builder_.CreateTrunc(builder_.getInt64(operand.value), type);
    }
    if (operand.kind == LOOP_FIELD) {
      return frame_.Read(type, operand.value);
    }
    Value*& value = known_[{operand.value, operand.bits}];
    if (value == nullptr) {
      value = builder_.CreateLoad(type, Variable(operand));
    }
    return value;
  }

  void Set(const LoopOperand& operand, Value* value) {
    if (operand.kind == LOOP_TEMP) {
      known_[{operand.value, operand.bits}] = value;
      builder_.CreateStore(value, Variable(operand));
    } else if (IsFloatRegister(operand)) {
      WriteFloat(value, operand.value);
    } else if (operand.kind == LOOP_FIELD) {
      frame_.Write(value, operand.value);
    }
  }

  // The value on that CPU, if it depends on nothing else.
  Constant* OnCpu(Value* value, unsigned cpu) const {
    auto* instruction = dyn_cast<Instruction>(value);
    if (cpu_indices_.contains(value)) {
      return ConstantInt::get(value->getType(), cpu);
    }
    if (!isa<BinaryOperator, CastInst>(value)) {
      return dyn_cast<Constant>(value);
    }
    SmallVector<Constant*> operands;
    for (Value* operand : instruction->operands()) {
      operands.push_back(OnCpu(operand, cpu));
    }
    return is_contained(operands, nullptr)
               ? nullptr
               : ConstantFoldInstOperands(instruction, operands,
                                          instruction->getDataLayout());
  }

  // For LOOP_LOAD and LOOP_STORE.
  Value* OwnAddress(const LoopOperand& base, int64_t offset) {
    if (base.kind == LOOP_ADDRESS) {
      offset += base.value;
      return offset >= 0 ? frame_.InState(offset) : frame_.InEnv(offset);
    }
    Value* address = builder_.CreateAdd(Get(base), builder_.getInt64(offset));
    const auto on = [&](unsigned cpu) {
      return cast<ConstantInt>(OnCpu(address, cpu))->getZExtValue();
    };
    if (OnCpu(address, 0) == nullptr) {
      return builder_.CreateIntToPtr(address, builder_.getPtrTy());
    }
    const Counter counter = {on(0), on(1) - on(0)};
    auto& counters = frame_.counters;
    if (!is_contained(counters, counter)) {
      counters.push_back(counter);
    }
    return frame_.InState(layout_.size +
                          8 * (find(counters, counter) - counters.begin()));
  }

  void EmitAccess(const LoopOp& op) {
    const auto& [value, base, offset, bytes, is_signed] =
        std::tie(op.args[0], op.args[1], op.args[2].value, op.args[3].value,
                 op.args[4].value);
    const bool of_guest =
        op.opcode == LOOP_GUEST_LOAD || op.opcode == LOOP_GUEST_STORE;
    Value* address =
        of_guest ? builder_.CreateIntToPtr(Get(base), builder_.getPtrTy())
                 : OwnAddress(base, offset);
    Type* type = builder_.getIntNTy(8 * bytes);
    // LLVM never changes a volatile access's type, so it must be the one to
    // use.
    const bool is_float = of_guest && op.args[5].value != 0 && bytes >= 4;
    if (is_float) {
      type = bytes == 4 ? builder_.getFloatTy() : builder_.getDoubleTy();
    }
    if (op.opcode == LOOP_STORE || op.opcode == LOOP_GUEST_STORE) {
      builder_.CreateAlignedStore(is_float
                                      ? frame_.Read(type, value.value)
                                      : builder_.CreateTrunc(Get(value), type),
                                  address, Align(), of_guest);
      return;
    }
    Value* loaded = builder_.CreateBitCast(
        builder_.CreateAlignedLoad(type, address, Align(), of_guest),
        builder_.getIntNTy(8 * bytes));
    if (base.kind == LOOP_ADDRESS && base.value + offset == layout_.cpu_index) {
      cpu_indices_.insert(loaded);
    }
    loaded = builder_.CreateIntCast(loaded, builder_.getIntNTy(value.bits),
                                    is_signed != 0);
    Set(value, loaded);
  }

  // The size of the floats that a scalar instruction takes.
  static unsigned SourceBytes(const RvvInsn& insn) {
    return insn.op == RVV_FCVT_FROM_D   ? 8
           : insn.op == RVV_FCVT_FROM_S ? 4
           : insn.op == RVV_FCVT_FROM_H ? 2
                                        : insn.width_bytes;
  }

  void EmitCall(const LoopOp& op) {
    const LoopCall& call = frame_.region.calls[op.args[0].value];
    const LoopOperand& result = op.args[1];
    const bool is_scalar = call.callee == LOOP_SCALAR_KERNEL;
    SmallVector<CallArgument> arguments;
    for (const LoopOperand& operand :
         ArrayRef(op.args, op.count).drop_front(2)) {
      Value* value = nullptr;
      if (is_scalar && IsFloatRegister(operand)) {
        value = SourceBytes(call.form.insn) < 8
                    ? ReadBoxed(operand.value)
                    : builder_.CreateBitCast(
                          frame_.Read(builder_.getDoubleTy(), operand.value),
                          builder_.getInt64Ty());
      } else if (operand.kind != LOOP_ADDRESS) {
        value = Get(operand);
      }
      arguments.push_back({value, operand.value});
    }
    if (call.is_rare) {
      counts_[builder_.GetInsertBlock()] = 0;
    }
    Value* value =
        calls_.Emit(call, arguments,
                    call.host.kind == LOOP_TEMP ? Get(call.host) : nullptr);
    if (is_scalar && IsFloatRegister(result) &&
        call.form.insn.width_bytes < 8) {
      WriteHalves(value, result.value);
    } else {
      Set(result, builder_.CreateTrunc(value, builder_.getIntNTy(result.bits)));
    }
  }

  void EmitArithmetic(const LoopOp& op) {
    const unsigned outputs = OutputCount(op.opcode);
    SmallVector<Value*> inputs;
    for (unsigned i = outputs; i < op.count; ++i) {
      inputs.push_back(Get(op.args[i]));
    }
    for (const auto& [i, value] : enumerate(Compute(builder_, op, inputs))) {
      Set(op.args[i], value);
    }
  }

  // After a jump, the next op is always a label.
  void Emit(const LoopOp& op) {
    switch (op.opcode) {
      case LOOP_set_label:
        if (builder_.GetInsertBlock()->getTerminator() == nullptr) {
          builder_.CreateBr(Label(op.args[0]));
        }
        Enter(Label(op.args[0]));
        break;
      case LOOP_br:
        builder_.CreateBr(Label(op.args[0]));
        break;
      case LOOP_brcond: {
        BasicBlock* next = frame_.NewBlock();
        builder_.CreateCondBr(Compare(builder_, Get(op.args[0]),
                                      Get(op.args[1]), op.args[2].value),
                              Label(op.args[3]), next);
        builder_.SetInsertPoint(next);
        break;
      }
      case LOOP_GO:
        counts_.try_emplace(builder_.GetInsertBlock(), op.args[2].value + 1);
        edges_.Go(op);
        break;
      case LOOP_ABANDON:
        counts_[builder_.GetInsertBlock()] = 0;
        builder_.CreateBr(frame_.abandon);
        break;
      case LOOP_CHECKPOINT:
        frame_.Checkpoint(op.args[0].value);
        break;
      case LOOP_FENCE:
        builder_.CreateFence(op.args[0].value != 0
                                 ? AtomicOrdering::SequentiallyConsistent
                                 : AtomicOrdering::AcquireRelease);
        break;
      case LOOP_LOAD:
      case LOOP_STORE:
      case LOOP_GUEST_LOAD:
      case LOOP_GUEST_STORE:
        EmitAccess(op);
        break;
      case LOOP_CALL:
        EmitCall(op);
        break;
      default:
        EmitArithmetic(op);
    }
  }

  // How often what follows `block` ran, up to the end of its region's block.
  uint64_t Count(BasicBlock* block) {
    if (!counts_.contains(block)) {
      uint64_t sum = 0;
      for (BasicBlock* next : successors(block)) {
        sum += Count(next);
      }
      counts_[block] = std::min<uint64_t>(sum, UINT16_MAX);
    }
    return counts_[block];
  }

  void WeighBranches() {
    constexpr uint64_t kNeverToOnce = 1 << 10;
    for (BasicBlock& block : frame_.function) {
      Instruction* end = block.getTerminator();
      if (end->getNumSuccessors() == 2 &&
          !end->hasMetadata(LLVMContext::MD_prof)) {
        const auto weight = [&](unsigned i) {
          return Count(end->getSuccessor(i)) * kNeverToOnce + 1;
        };
        end->setMetadata(LLVMContext::MD_prof,
                         MDBuilder(block.getContext())
                             .createBranchWeights(weight(0), weight(1)));
      }
    }
  }

  Frame& frame_;
  Builder& builder_;
  const LoopLayout& layout_;
  Edges edges_;
  Calls calls_;
  DenseMap<int64_t, BasicBlock*> labels_;
  DenseMap<Temp, AllocaInst*> variables_;
  // The temps' values since the last label.
  DenseMap<Temp, Value*> known_;
  SmallPtrSet<Value*, 8> cpu_indices_;
  DenseMap<BasicBlock*, uint64_t> counts_;
};

}  // namespace

void Lower(Frame& frame) { Lowering(frame).Run(); }

}  // namespace loops
