import os
import site

site.addsitedir(os.path.dirname(__file__))
from strict_shell import StrictShellTest

config.name = "widen"
config.test_format = StrictShellTest()
config.suffixes = [".ll", ".test", ".smt2"]
config.test_source_root = os.path.dirname(__file__)
build = lit_config.params["build"]
config.test_exec_root = os.path.join(build, "tests", "lit")
config.environment["PATH"] = os.pathsep.join(
    [build, os.path.join(build, "tests"), os.path.join(lit_config.params["llvm"], "bin"), os.environ["PATH"]]
)
root = os.path.dirname(os.path.dirname(config.test_source_root))
config.substitutions.append(("%corpus", os.path.join(root, "corpus")))
# "exits N COMMAND..." fails unless the command has exactly that exit status.
config.substitutions.append((r"\bexits ", "bash " + os.path.join(root, "tests", "tools", "exits.sh") + " "))
if lit_config.params["llvm"] == os.path.join(build, "tests", "core"):
    config.available_features.add("core-path")
