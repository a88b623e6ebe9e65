# `make run` builds the firmware and runs it on QEMU. `make run CORE=m55` does so for a Cortex-M55.
CORE = m4
TINSEL = tinsel
OUT = build/$(CORE)

BOARD_m4 = mps2-an386
BOARD_m55 = mps3-an547
BOARD = $(or $(BOARD_$(CORE)),$(error CORE is m4 or m55))

CC = $(TINSEL) cc --target=arm-none-eabi -mcpu=cortex-$(CORE) -mfloat-abi=hard
CFLAGS = -O2 -Wall -ffreestanding -ffunction-sections -fdata-sections -fstack-usage -MMD
LDFLAGS = -fuse-ld=lld -nostdlib -T link.ld -Wl,--gc-sections
OBJECTS = $(addprefix $(OUT)/, startup.o kernel.o console.o main.o)

$(OUT)/firmware.elf: $(OBJECTS) link.ld
	$(CC) $(LDFLAGS) $(OBJECTS) -o $@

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
