// SPDX-License-Identifier: GPL-2.0-or-later
// libloops.so, which the emulator loads once a loop is hot.

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "target-riscv-vector/compiler/frame.h"
#include "target-riscv-vector/compiler/host.h"

namespace loops {
namespace {

using namespace llvm;

Error Verify(const Function& function) {
  std::string problem;
  raw_string_ostream stream(problem);
  return verifyFunction(function, &stream) ? createStringError(problem)
                                           : Error::success();
}

Error Compile(const LoopRegion& region, CompiledLoop& result) {
  static uint64_t serial;
  if (Error error = SetUpHost()) {
    return error;
  }
  LLVMContext context;
  context.setDiscardValueNames(true);
  const auto module = NewModule(context);
  Function& function = *NewFunction(
      *module,
      FunctionType::get(Type::getInt8Ty(context), PointerType::get(context, 0),
                        false),
      "loop-" + Twine::utohexstr(region.pc) + "-" + Twine(++serial));
  Frame frame(region, function);
  Lower(frame);
  Promote(frame);
  if (Error error = Verify(function)) {
    return error;
  }
  Optimise(function);
  result.relies_on_traps = any_of(instructions(function), IsTrapTest);
  result.calls = frame.called_kernels;
  return Load(function, result);
}

}  // namespace
}  // namespace loops

#pragma GCC visibility push(default)
extern "C" {

LoopCompile loop_compile;
LoopRelease loop_release;

void loop_compile(const LoopRegion* region, CompiledLoop* result) {
  *result = {};
  if (llvm::Error error = loops::Compile(*region, *result)) {
    snprintf(result->error, sizeof(result->error), "%s",
             llvm::toString(std::move(error)).c_str());
  }
}

void loop_release(void* memory) { loops::Unload(memory); }
}
#pragma GCC visibility pop

// The emulator may exit while a loop is being compiled, so nothing here is ever
// destroyed. The linker sends the registrations to this.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*),
                                   void* /*object*/, void* /*library*/) {
  return 0;
}
