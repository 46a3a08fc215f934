// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/calls.h"

#include <bit>
#include <cstring>

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "target-riscv-smt/tiles/tiles.h"
#include "target-riscv-vector/compiler/specialise.h"

namespace loops {
namespace {

using namespace llvm;

constexpr uint64_t kAny = UINT64_MAX;

// What to pass a kernel's bitcode.
class Binding {
 public:
  explicit Binding(Frame& frame) : frame_(frame) {}

  Binding& Constant(uint64_t value) {
    parameters.push_back({Parameter::kConstant, value});
    return *this;
  }

  // Not worth a kernel of its own, even if it is a constant.
  Binding& Variable(Value* value, uint64_t most = kAny) {
    parameters.push_back({Parameter::kValue, most});
    values.push_back(value);
    return *this;
  }

  Binding& Number(Value* value, uint64_t most = kAny) {
    const auto* known = dyn_cast<ConstantInt>(value);
    return known != nullptr ? Constant(known->getZExtValue())
                            : Variable(value, most);
  }

  Binding& Registers(int64_t offset, uint64_t bytes) {
    const int64_t end = frame_.region.layout.vreg + 32L * frame_.region.vlenb;
    parameters.push_back(
        {Parameter::kRegisters, std::min<uint64_t>(bytes, end - offset)});
    values.push_back(frame_.InState(offset));
    return *this;
  }

  Binding& Either(const CallArgument& argument, uint64_t bytes) {
    return argument.value != nullptr ? Number(argument.value)
                                     : Registers(argument.offset, bytes);
  }

  template <class Kernel>
  Binding& For(Kernel* kernel) {
    blob = reinterpret_cast<const Blob*>(kernel);
    return *this;
  }

  const Blob* blob = nullptr;
  std::vector<Parameter> parameters;
  SmallVector<Value*> values;

 private:
  Frame& frame_;
};

uint64_t AtMost(Value* value, uint64_t most) {
  const auto* known = dyn_cast<ConstantInt>(value);
  return known != nullptr ? known->getZExtValue() : most;
}

// A kernel's width goes by VLEN, since a wider load could not be forwarded from
// narrower stores. A loop has no such stores, so there it goes by the operands.
unsigned WidthFor(uint64_t bytes) {
  return std::clamp<uint64_t>(std::bit_ceil(bytes), 16, RVV_MARGIN);
}

RvvLayout LayoutOf(const RvvForm& form) {
  return {form.vlenb, form.sew_bytes, form.vlmax};
}

void BindVector(const LoopCall& call, ArrayRef<CallArgument> in, Binding& to) {
  const RvvInsn& insn = call.form.insn;
  const RvvLayout layout = LayoutOf(call.form);
  const uint64_t vl = AtMost(in[3].value, layout.vlmax);
  const auto element = [&](RvvOperand operand) {
    return rvv_element_bytes(&insn, operand, &layout);
  };
  const auto group = [&](RvvOperand operand) -> uint64_t {
    return rvv_group_bytes(&insn, operand, &layout);
  };
  const auto used = [&](RvvOperand operand) -> uint64_t {
    switch (operand.shape) {
      case RVV_SHAPE_FIRST:
      case RVV_SHAPE_WIDE_FIRST:
        return element(operand);
      case RVV_SHAPE_MASK:
      case RVV_SHAPE_FIRST_GROUP:
      case RVV_SHAPE_WHOLE:
        return group(operand);
      default:
        return vl * element(operand);
    }
  };

  // 16-bit floats are computed on as 32-bit ones.
  uint64_t bytes =
      vl * std::max({element(insn.vd), element(insn.vs2), element(insn.vs1),
                     call.may_stop && insn.is_float ? 4U : 0U});
  if (insn.vd.shape == RVV_SHAPE_WHOLE) {
    bytes = vl;
  } else if (insn.op == RVV_VRGATHER || insn.op == RVV_VRGATHEREI16) {
    bytes = in[2].value == nullptr ? group(insn.vs2) : bytes;
  }
  RvvForm form = call.form;
  form.vlenb = WidthFor(bytes);
  to.For(rvv_call(&form).kernel)
      .Either(in[0], used(insn.vd))
      .Either(in[1],
              insn.kind == RVV_PERMUTE ? group(insn.vs2) : used(insn.vs2))
      .Either(in[2], used(insn.vs1))
      .Number(in[3].value, layout.vlmax)
      .Either(in[4], layout.vlenb)
      .Constant(call.control);
}

void BindScalar(const LoopCall& call, ArrayRef<CallArgument> in, Binding& to) {
  to.For(rvv_scalar_kernel(&call.form.insn, call.form.frm))
      .Variable(in[0].value)
      .Variable(in[1].value)
      .Variable(in[2].value)
      .Constant(call.control);
}

void BindTile(const LoopCall& call, ArrayRef<CallArgument> in, Binding& to) {
  SmtTileForm form;
  static_assert(sizeof(form) <= sizeof(call.tile));
  memcpy(&form, call.tile, sizeof(form));
  to.For(smt_tile_call(&form).kernel);
  for (const CallArgument& registers : in) {
    to.Registers(registers.offset, 2UL * form.vlenb);
  }
}

void BindCopy(const LoopCall& call, ArrayRef<CallArgument> in, Binding& to) {
  const uint64_t group = AtMost(in[3].value, 0);
  const uint64_t bytes = AtMost(in[2].value, group);
  RvvTransferForm form = call.transfer;
  form.vlenb = WidthFor(form.fields == 1 ? std::bit_floor(bytes) : bytes);
  // A wider vector would run from one field's registers into the next's.
  if (form.fields > 1) {
    form.vlenb = std::min<uint64_t>(form.vlenb, group);
  }
  to.For(rvv_copy_kernel(&form))
      .Registers(in[0].offset, (form.fields - 1) * group + bytes)
      .Variable(in[1].value)
      .Number(in[2].value, group)
      .Constant(group)
      .Constant(0);
}

void BindAccess(Frame& frame, const LoopCall& call, ArrayRef<CallArgument> in,
                Value* host, Binding& to) {
  const LoopRegion& region = frame.region;
  const RvvInsn& insn = call.form.insn;
  const RvvLayout layout = LayoutOf(call.form);
  const uint64_t group = rvv_group_bytes(&insn, insn.vd, &layout);
  RvvTransferForm form = call.transfer;
  const uint64_t most = group / form.element_bytes;
  const uint64_t count = AtMost(in[4].value, most);
  Builder& builder = frame.builder;

  form.vlenb = WidthFor(count * form.element_bytes);
  to.For(rvv_loop_transfer(&form, insn.vs2.shape == RVV_SHAPE_NONE))
      .Registers(region.layout.vreg + insn.vd.value * region.vlenb,
                 (form.fields - 1) * group + count * form.element_bytes)
      .Variable(host)
      .Either(in[3], count * form.index_bytes)
      .Number(in[4].value, most)
      .Either(
          {insn.reads_v0 ? nullptr : builder.getInt64(0), region.layout.vreg},
          region.vlenb)
      .Constant(form.fields)
      .Constant(group)
      .Constant(call.masked_off_ones ? 1 : 0)
      .Constant(call.misaligned)
      .Variable(builder.CreatePtrToInt(frame.InEnv(region.layout.vstart),
                                       builder.getInt64Ty()));
}

// Whether a kernel ever runs to its end.
bool MayFinish(const LoopCall& call, Function& kernel) {
  return any_of(kernel, [&](BasicBlock& block) {
    const auto* end = dyn_cast<ReturnInst>(block.getTerminator());
    const auto* known =
        end != nullptr ? dyn_cast_or_null<ConstantInt>(end->getReturnValue())
                       : nullptr;
    return end != nullptr &&
           (!call.may_stop || known == nullptr || known->isMinusOne());
  });
}

}  // namespace

Value* Calls::EmitInlined(const LoopCall& call, ArrayRef<CallArgument> in,
                          Value* host) {
  // Without the host's traps, floating point needs the kernels that test.
  const bool has_flags = call.callee == LOOP_SCALAR_KERNEL ||
                         (call.may_stop && call.form.insn.is_float);
  if (call.is_rare || (has_flags && !frame_.region.may_trap)) {
    return nullptr;
  }
  Binding binding(frame_);
  if (call.callee == LOOP_VECTOR_KERNEL) {
    BindVector(call, in, binding);
  } else if (call.callee == LOOP_SCALAR_KERNEL) {
    BindScalar(call, in, binding);
  } else if (call.callee == LOOP_TILE_KERNEL) {
    BindTile(call, in, binding);
  } else if (call.callee == LOOP_COPY) {
    BindCopy(call, in, binding);
  } else if (call.callee == LOOP_ACCESS_MEMORY && host != nullptr) {
    BindAccess(frame_, call, in, host, binding);
  }
  Function* kernel = binding.blob == nullptr
                         ? nullptr
                         : Specialise(*binding.blob, binding.parameters,
                                      *frame_.function.getParent());
  if (kernel == nullptr || !MayFinish(call, *kernel)) {
    return nullptr;
  }
  CallInst* result = frame_.builder.CreateCall(kernel, binding.values);
  to_inline_.push_back(result);
  if (result->getType()->isVoidTy()) {
    return frame_.builder.getInt64(0);
  }
  return result;
}

Value* Calls::InCopy(int64_t offset) {
  if (copy_ == nullptr) {
    copy_ = frame_.NewVariable(ArrayType::get(
        frame_.builder.getInt8Ty(), 32 * frame_.region.vlenb + 2 * RVV_MARGIN));
    copy_->setAlignment(Align(RVV_MARGIN));
  }
  return frame_.builder.CreatePtrAdd(
      copy_,
      frame_.builder.getInt64(offset - frame_.region.layout.vreg + RVV_MARGIN));
}

Value* Calls::EmitCalled(const LoopCall& call, ArrayRef<CallArgument> in) {
  Builder& builder = frame_.builder;
  const int64_t first = frame_.region.layout.vreg;
  const int64_t vlenb = frame_.region.vlenb;
  const int64_t width = rvv_host_vector_bytes(vlenb);
  Type* vector = TypeOfSize(builder.getContext(), width);
  const auto each_vector = [&](uint32_t registers, const auto& move) {
    for (int64_t at = 0; at < 32 * vlenb; at += width) {
      if ((registers >> at / vlenb & 1) != 0) {
        move(first + at);
      }
    }
  };

  each_vector(call.reads | call.writes, [&](int64_t at) {
    builder.CreateStore(frame_.Read(vector, at), InCopy(at));
  });
  SmallVector<Value*> values;
  SmallVector<Type*> types;
  for (const auto& [value, offset] : in) {
    values.push_back(value != nullptr ? value
                     : offset >= first && offset < first + 32 * vlenb
                         ? InCopy(offset)
                         : frame_.InEnv(offset));
    types.push_back(values.back()->getType());
  }
  CallInst* result = builder.CreateCall(
      FunctionType::get(builder.getInt64Ty(), types, false),
      builder.CreateIntToPtr(
          builder.getInt64(reinterpret_cast<uintptr_t>(call.function)),
          builder.getPtrTy()),
      values);
  if (call.callee == LOOP_COPY || call.callee == LOOP_ACCESS_MEMORY) {
    frame_.calls_that_fault.insert(result);
  }
  each_vector(call.writes, [&](int64_t at) {
    frame_.Write(builder.CreateLoad(vector, InCopy(at)), at);
  });
  if (call.callee == LOOP_SCALAR_KERNEL) {
    frame_.AbandonIf(
        builder.CreateICmpEQ(result, builder.getInt64(RVV_REFUSED)));
  }
  frame_.called_kernels += call.callee != LOOP_OTHER && !call.is_rare ? 1 : 0;
  return result;
}

Value* Calls::Emit(const LoopCall& call, ArrayRef<CallArgument> arguments,
                   Value* host) {
  Value* result = EmitInlined(call, arguments, host);
  return result != nullptr ? result : EmitCalled(call, arguments);
}

void Calls::Finish() {
  Module& module = *frame_.function.getParent();
  for (CallInst* call : to_inline_) {
    InlineFunctionInfo info;
    InlineFunction(*call, info, false, nullptr, false);
  }
  for (Function& function : make_early_inc_range(module)) {
    if (&function != &frame_.function && !function.isDeclaration()) {
      function.eraseFromParent();
    }
  }
  if (Function* refusal = module.getFunction("simd_abandon_loop")) {
    for (User* user : make_early_inc_range(refusal->users())) {
      BasicBlock* block = cast<Instruction>(user)->getParent();
      block->erase(cast<Instruction>(user)->getIterator(), block->end());
      Builder(block).CreateBr(frame_.abandon);
    }
  }
}

}  // namespace loops
