dxkiln_library(dxil PRECOMPILED base USES support LINKS LLVMBitstreamReader LLVMBinaryFormat)
