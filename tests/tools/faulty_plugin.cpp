// A pass plugin with faults for blame to find.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <unistd.h>

using namespace llvm;

namespace {

// A shift rounds a negative quotient the wrong way. Some other divisors break the pass itself.
struct ShiftDivisionPass : PassInfoMixin<ShiftDivisionPass> {
  enum { CRASHES = 1001, HANGS = 1003, BREAKS_IR = 1005 };

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    using namespace PatternMatch;
    errs() << "a pass may talk on standard error\n";
    for (Instruction &division : make_early_inc_range(instructions(function))) {
      const APInt *divisor;
      if (!match(&division, m_SDiv(m_Value(), m_APInt(divisor))))
        continue;
      if (*divisor == CRASHES)
        report_fatal_error("the divisor is too odd");
      while (*divisor == HANGS)
        pause();
      if (*divisor == BREAKS_IR)
        division.setOperand(0, &division);
      if (!divisor->isPowerOf2())
        continue;
      division.replaceAllUsesWith(IRBuilder<>(&division).CreateAShr(division.getOperand(0), divisor->logBase2()));
      division.eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

// Passes the first two arguments in the wrong order.
struct SwappingInlinerPass : PassInfoMixin<SwappingInlinerPass> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (Function &callee : module) {
      for (User *user : make_early_inc_range(callee.users())) {
        auto *call = cast<CallInst>(user);
        Value *first = call->getArgOperand(0);
        call->setArgOperand(0, call->getArgOperand(1));
        call->setArgOperand(1, first);
        InlineFunctionInfo info;
        InlineFunction(*call, info);
      }
    }
    return PreservedAnalyses::none();
  }
};

void register_passes(PassBuilder &builder) {
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(ShiftDivisionPass()); });
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "swapping-inliner")
          passes.addPass(SwappingInlinerPass());
        return name == "swapping-inliner";
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "faulty", "1", register_passes};
}
