#include "textflag.h"

// Both kernels keep their rows of the tile in registers. Each step loads a row of b, and
// adds it to every one of them, times that row's value in a column of a.

// The strides become bytes, and R12 is three rows of a.
#define ARGUMENTS \
	MOVQ out+0(FP), DI; \
	MOVQ outRow+8(FP), R8; \
	MOVQ bias+16(FP), DX; \
	MOVQ a+24(FP), AX; \
	MOVQ aRow+32(FP), R9; \
	MOVQ aColumn+40(FP), R10; \
	MOVQ b+48(FP), BX; \
	MOVQ bRow+56(FP), R11; \
	MOVQ depth+64(FP), CX; \
	SHLQ $2, R8; \
	SHLQ $2, R9; \
	SHLQ $2, R10; \
	SHLQ $2, R11; \
	LEAQ (R9)(R9*2), R12

#define STORE(row) VMOVUPS row, (DI); ADDQ R8, DI

#define BEGIN2(i, left, right) VBROADCASTSS (4*i)(DX), left; VMOVAPS left, right
#define ADD2(value, left, right) VBROADCASTSS value, Y10; VFMADD231PS Y8, Y10, left; VFMADD231PS Y9, Y10, right
#define STORE2(left, right) VMOVUPS right, 32(DI); STORE(left)

TEXT ·eightRowsAVX512(SB), NOSPLIT, $0-72
	ARGUMENTS
	LEAQ         (AX)(R9*4), SI
	VBROADCASTSS (DX), Z0
	VBROADCASTSS 4(DX), Z1
	VBROADCASTSS 8(DX), Z2
	VBROADCASTSS 12(DX), Z3
	VBROADCASTSS 16(DX), Z4
	VBROADCASTSS 20(DX), Z5
	VBROADCASTSS 24(DX), Z6
	VBROADCASTSS 28(DX), Z7

step:
	VMOVUPS          (BX), Z8
	VFMADD231PS.BCST (AX), Z8, Z0
	VFMADD231PS.BCST (AX)(R9*1), Z8, Z1
	VFMADD231PS.BCST (AX)(R9*2), Z8, Z2
	VFMADD231PS.BCST (AX)(R12*1), Z8, Z3
	VFMADD231PS.BCST (SI), Z8, Z4
	VFMADD231PS.BCST (SI)(R9*1), Z8, Z5
	VFMADD231PS.BCST (SI)(R9*2), Z8, Z6
	VFMADD231PS.BCST (SI)(R12*1), Z8, Z7
	ADDQ             R10, AX
	ADDQ             R10, SI
	ADDQ             R11, BX
	DECQ             CX
	JNZ              step

	STORE(Z0)
	STORE(Z1)
	STORE(Z2)
	STORE(Z3)
	STORE(Z4)
	STORE(Z5)
	STORE(Z6)
	STORE(Z7)
	VZEROUPPER
	RET

TEXT ·fourRowsAVX2(SB), NOSPLIT, $0-72
	ARGUMENTS
	BEGIN2(0, Y0, Y1)
	BEGIN2(1, Y2, Y3)
	BEGIN2(2, Y4, Y5)
	BEGIN2(3, Y6, Y7)

step:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ADD2((AX), Y0, Y1)
	ADD2((AX)(R9*1), Y2, Y3)
	ADD2((AX)(R9*2), Y4, Y5)
	ADD2((AX)(R12*1), Y6, Y7)
	ADDQ    R10, AX
	ADDQ    R11, BX
	DECQ    CX
	JNZ     step

	STORE2(Y0, Y1)
	STORE2(Y2, Y3)
	STORE2(Y4, Y5)
	STORE2(Y6, Y7)
	VZEROUPPER
	RET
