dxkiln_library(ir PRECOMPILED ir USES support dxil LINKS LLVMCore)
