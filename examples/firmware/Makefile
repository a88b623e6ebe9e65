# `make run` builds the firmware and runs it on QEMU. CORE=m0plus and CORE=m55 choose another Cortex-M.
CORE = m4
TINSEL = tinsel
OUT = build/$(CORE)

BOARD_m0plus = microbit
BOARD_m4 = mps2-an386
BOARD_m55 = mps3-an547
BOARD = $(or $(BOARD_$(CORE)),$(error CORE is m0plus, m4 or m55))

# The Cortex-M0+ leaves division and floats to GCC's library.
FLOATS = hard
ifeq ($(CORE),m0plus)
FLOATS = soft
LIBRARIES = $(shell arm-none-eabi-gcc -mcpu=cortex-m0plus -print-libgcc-file-name)
endif

CC = $(TINSEL) cc --target=arm-none-eabi -mcpu=cortex-$(CORE) -mfloat-abi=$(FLOATS)
CFLAGS = -O2 -Wall -ffreestanding -ffunction-sections -fdata-sections -fstack-usage -MMD
LDFLAGS = -fuse-ld=lld -nostdlib -T link.ld -Wl,--gc-sections
OBJECTS = $(addprefix $(OUT)/, startup.o kernel.o console.o main.o)

$(OUT)/firmware.elf: $(OBJECTS) link.ld
	$(CC) $(LDFLAGS) $(OBJECTS) $(LIBRARIES) -o $@

$(OUT)/%.o: %.c | $(OUT)
	$(CC) $(CFLAGS) -c $< -o $@

$(OUT)/%.o: %.S | $(OUT)
	$(CC) -MMD -c $< -o $@

$(OUT):
	mkdir -p $@

run: $(OUT)/firmware.elf
	qemu-system-arm -M $(BOARD) -display none -monitor none -serial none -nic none \
	    -chardev stdio,id=console -semihosting-config enable=on,chardev=console -kernel $<

clean:
	rm -rf $(OUT)

.PHONY: run clean
-include $(OBJECTS:.o=.d)
