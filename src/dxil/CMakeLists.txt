dxkiln_library(dxil PRECOMPILED base USES support LINKS LLVMBinaryFormat)
