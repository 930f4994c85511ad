#include "textflag.h"

// Four rows of the tile stay in V0 to V15. Each step loads a row of b, and adds it to every
// one of them, times that row's value in a column of a.

#define BEGIN(p, q, r, s) VLD1R (R2), [p.S4]; VLD1R (R2), [q.S4]; VLD1R (R2), [r.S4]; VLD1R.P 4(R2), [s.S4]

#define ADDROW(from, p, q, r, s) \
	VLD1R (from), [V20.S4]; \
	ADD   R5<<2, from; \
	VFMLA V16.S4, V20.S4, p.S4; \
	VFMLA V17.S4, V20.S4, q.S4; \
	VFMLA V18.S4, V20.S4, r.S4; \
	VFMLA V19.S4, V20.S4, s.S4

#define STORE(p, q, r, s) VST1 [p.S4, q.S4, r.S4, s.S4], (R0); ADD R1<<2, R0

TEXT ·fourRowsNEON(SB), NOSPLIT, $0-72
	MOVD out+0(FP), R0
	MOVD outRow+8(FP), R1
	MOVD bias+16(FP), R2
	MOVD a+24(FP), R3
	MOVD aRow+32(FP), R4
	MOVD aColumn+40(FP), R5
	MOVD b+48(FP), R6
	MOVD bRow+56(FP), R7
	MOVD depth+64(FP), R8
	ADD  R4<<2, R3, R9
	ADD  R4<<2, R9, R10
	ADD  R4<<2, R10, R11
	BEGIN(V0, V1, V2, V3)
	BEGIN(V4, V5, V6, V7)
	BEGIN(V8, V9, V10, V11)
	BEGIN(V12, V13, V14, V15)

step:
	VLD1 (R6), [V16.S4, V17.S4, V18.S4, V19.S4]
	ADD  R7<<2, R6
	ADDROW(R3, V0, V1, V2, V3)
	ADDROW(R9, V4, V5, V6, V7)
	ADDROW(R10, V8, V9, V10, V11)
	ADDROW(R11, V12, V13, V14, V15)
	SUBS $1, R8
	BNE  step

	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	RET
