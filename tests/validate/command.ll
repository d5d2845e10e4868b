; `dxkiln validate` accepts signed and unsigned containers, signs with -o, and refuses damage.
; RUN: dxkiln %s -Fo %t.dxil
; RUN: dxkiln validate %t.dxil | count 0
; RUN: dxkiln -Vd %s -Fo %t.unsigned.dxil
; RUN: not cmp -s %t.dxil %t.unsigned.dxil
; RUN: dxkiln validate %t.unsigned.dxil -o %t.signed.dxil
; RUN: cmp %t.dxil %t.signed.dxil
; RUN: %if dxv %{ dxv %t.unsigned.dxil -o %t.theirs.dxil && cmp %t.dxil %t.theirs.dxil %}

; RUN: %python -c "import sys; b = bytearray(open(sys.argv[1], 'rb').read()); b[5] ^= 1; open(sys.argv[1], 'wb').write(b)" %t.signed.dxil
; RUN: rm -f %t.out
; RUN: %exits 1 dxkiln validate %t.signed.dxil -o %t.out 2>&1 | FileCheck %s --check-prefix=SIGNATURE
; RUN: not ls %t.out
; SIGNATURE: signed.dxil: error: the container's signature does not match its contents [WrongSignature]

; RUN: %exits 1 dxkiln validate %s 2>&1 | FileCheck %s --check-prefix=TEXT
; TEXT: command.ll: error: not a shader container
; RUN: %exits 2 dxkiln validate
; RUN: %exits 2 dxkiln validate %t.dxil -o

target triple = "dxil-unknown-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
