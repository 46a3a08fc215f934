// SPDX-License-Identifier: GPL-2.0-or-later

#include "target-riscv-vector/compiler/host.h"

#include <array>

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LastRunTrackingAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

namespace loops {
namespace {

using namespace llvm;

constexpr std::array kOptions = {
    "qemu",
    "-unroll-threshold=6000",
    "-unroll-max-upperbound=16",
    // The guest's own induction variables are needed anyway, at each exit.
    "-disable-lsr",
};

TargetMachine* machine;
orc::LLJIT* linker;

// LLVM's PassBuilder would register these, and link every pass that it has.
void Run(FunctionPassManager passes, Function& function) {
  LoopAnalysisManager for_loops;
  FunctionAnalysisManager analyses;
  ModuleAnalysisManager for_module;
  const auto add = [&](auto... analysis) {
    (analyses.registerPass([&] { return std::move(analysis); }), ...);
  };
  AAManager aliases;
  aliases.registerFunctionAnalysis<BasicAA>();
  add(std::move(aliases), AssumptionAnalysis(), BasicAA(),
      BlockFrequencyAnalysis(), BranchProbabilityAnalysis(),
      DominatorTreeAnalysis(), LastRunTrackingAnalysis(), LoopAnalysis(),
      MemorySSAAnalysis(), OptimizationRemarkEmitterAnalysis(),
      PassInstrumentationAnalysis(), PostDominatorTreeAnalysis(),
      ScalarEvolutionAnalysis(), TargetLibraryAnalysis(),
      machine->getTargetIRAnalysis(),
      LoopAnalysisManagerFunctionProxy(for_loops),
      ModuleAnalysisManagerFunctionProxy(for_module));
  for_loops.registerPass([] { return PassInstrumentationAnalysis(); });
  for_loops.registerPass(
      [&] { return FunctionAnalysisManagerLoopProxy(analyses); });
  passes.run(function, analyses);
}

template <class... Pass>
void Run(Function& function, Pass... pass) {
  FunctionPassManager passes;
  (passes.addPass(std::move(pass)), ...);
  Run(std::move(passes), function);
}

// For whoever tunes the compiler (docs/architecture.md).
void Dump(const Function& loop, StringRef extension,
          function_ref<void(raw_ostream&)> write) {
  if (const char* folder = getenv("IME_DUMP_LOOPS")) {
    consumeError(
        writeToOutput((Twine(folder) + "/" + loop.getName() + extension).str(),
                      [&](raw_ostream& file) {
                        write(file);
                        return Error::success();
                      }));
  }
}

}  // namespace

Error SetUpHost() {
  if (linker != nullptr) {
    return Error::success();
  }
  cl::ResetAllOptionOccurrences();
  cl::ParseCommandLineOptions(kOptions.size(), kOptions.data(), "", nullptr,
                              nullptr, "IME_LLVM_OPTIONS");
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host) {
    return host.takeError();
  }
  host->setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  host->getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  // IME_HOST_SIMD may have ruled it out.
  if (host->getTargetTriple().isX86() && rvv_host_vector_bytes(64) < 64) {
    host->addFeatures({"-avx512f"});
  }
  auto made = host->createTargetMachine();
  if (!made) {
    return made.takeError();
  }
  machine = made->release();
  auto jit = orc::LLJITBuilder()
                 .setJITTargetMachineBuilder(*host)
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!jit) {
    return jit.takeError();
  }
  linker = jit->release();
  return Error::success();
}

std::unique_ptr<Module> NewModule(LLVMContext& context) {
  auto module = std::make_unique<Module>("", context);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(linker->getDataLayout());
  return module;
}

Function* NewFunction(Module& module, FunctionType* type, const Twine& name) {
  Function* function =
      Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  function->addFnAttr(Attribute::NoUnwind);
  // A guest may load from address 0, and must then fault.
  function->addFnAttr(Attribute::NullPointerIsValid);
  function->addFnAttr("min-legal-vector-width", "512");
  function->addFnAttr("prefer-vector-width", "512");
  return function;
}

void Flatten(Function& kernel) {
  const auto unroll = [] {
    return LoopUnrollPass(LoopUnrollOptions()
                              .setUpperBound(true)
                              .setPartial(false)
                              .setRuntime(false)
                              .setPeeling(false));
  };
  // An inner loop's length may be known only once the outer one is gone.
  Run(kernel, SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass(),
      SimplifyCFGPass(), unroll(), SimplifyCFGPass(), unroll(),
      SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass(), InstCombinePass(),
      SimplifyCFGPass());
}

void Optimise(Function& loop) {
  Run(loop, EarlyCSEPass(), InstCombinePass(), SimplifyCFGPass(),
      VectorCombinePass(), EarlyCSEPass(), InstCombinePass(),
      createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true),
      ADCEPass(), SimplifyCFGPass());
}

void Dump(const Function& function) {
  Dump(function, ".ll",
       [&](raw_ostream& file) { function.getParent()->print(file, nullptr); });
}

std::string FaultsOf(const Function& loop) {
  return (loop.getName() + ".faults").str();
}

Error Load(Function& loop, CompiledLoop& result) {
  Dump(loop);
  auto object = orc::SimpleCompiler(*machine)(*loop.getParent());
  if (!object) {
    return object.takeError();
  }
  Dump(loop, ".o", [&](raw_ostream& file) { file << (*object)->getBuffer(); });
  auto memory = linker->getMainJITDylib().createResourceTracker();
  if (Error error = linker->addObjectFile(memory, std::move(*object))) {
    return error;
  }
  auto address = linker->lookup(loop.getName());
  if (!address) {
    return address.takeError();
  }
  if (!loop.getParent()->getModuleInlineAsm().empty()) {
    auto faults = linker->lookup(FaultsOf(loop));
    if (!faults) {
      return faults.takeError();
    }
    result.faults = faults->toPtr<const LoopFault*>();
  }
  result.code = address->toPtr<LoopCode*>();
  result.memory = new orc::ResourceTrackerSP(memory);
  return Error::success();
}

void Unload(void* memory) {
  const std::unique_ptr<orc::ResourceTrackerSP> tracker(
      static_cast<orc::ResourceTrackerSP*>(memory));
  consumeError((*tracker)->remove());
}

}  // namespace loops
