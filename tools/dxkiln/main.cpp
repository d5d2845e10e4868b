#include <llvm/Support/raw_ostream.h>

int main() {
  llvm::errs() << "dxkiln: error: no command is built yet\n";
  return 2;
}
