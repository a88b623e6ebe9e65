/* Blocks of predicated lanes, loops, and the security extension. */
//! run: m55
	.syntax unified
	.thumb
count	.req r2
	vpst; vaddt.i32 q0, q1, q2
	vpstet; vldrwt.u32 q0, [r0]; vstrwe.32 q1, [r1], #16; vmult.f32 q0, q1, q2
	vpte.s32 gt, q0, q1; vmovt q2, q0; vmove q2, q1
	vpt.u8 hs, q0, q1; vcmpt.i8 eq, q2, q3
	vadd.s32 q0, q1, q2; vsub.u8 q0, q1, count; vldrw.32 q0, [r0]; vstrb.u8 q0, [r0, #1]; vpnot
	vaddv.s32 r0, q1; vmrs r0, p0; vmsr vpr, r0; vld20.32 {q0, q1}, [r0]; vld21.32 {q0, q1}, [r0]!
	wlstp.8 lr, count, 2f
1:	vldrb.u8 q0, [r0], #16
	letp lr, 1b
2:	dls lr, COUNT
	.unreq count
1:	le lr, 1b
	le 1b
	lctp; sg; bxns lr; blxns r0; vlstm sp; vlldm r0; tt r0, r1; mrs r0, psplim; msr msplim, r0; lda r0, [r1]
