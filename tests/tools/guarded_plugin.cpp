// A pass plugin whose faults only a fuzzer that sees its comparisons can find. It is small, to be quick to build.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {

cl::opt<bool> crashes("guarded-crashes");

struct GuardedPass : PassInfoMixin<GuardedPass> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    using namespace PatternMatch;
    for (Instruction &instruction : instructions(function)) {
      const APInt *constant;
      if (!match(&instruction, m_BinOp(m_Value(), m_APInt(constant))) || constant->getLimitedValue() != 0x3a7c19e5)
        continue;
      if (crashes)
        report_fatal_error("the constant was guessed");
      instruction.replaceAllUsesWith(instruction.getOperand(0));
    }
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "guarded", "1", [](PassBuilder &builder) {
            builder.registerPipelineParsingCallback(
                [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
                  if (name == "guarded")
                    passes.addPass(GuardedPass());
                  return name == "guarded";
                });
          }};
}
