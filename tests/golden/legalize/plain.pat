// Takes away what ARM can do directly, so that the generic fallbacks have to.
legalize G_ZEXT_INREG, G_SEXT_INREG { lower s32; }
legalize G_ICMP { lower any, ptr; }
