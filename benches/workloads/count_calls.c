/* QEMU 7.2 plugin for `cmsis_dsp.c`: counts the guest's instructions from a call of `arm_*` until it is back in `main`,
   so with whatever that calls, and prints their number, or with CYCLES their cycles, at each `report`.
   Debian ships no header for the plugin interface, so the functions used are declared here. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct block;
struct guest;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, void (*callback)(unsigned, void *), int flags, void *data);
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct guest *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
const char *qemu_plugin_insn_symbol(const struct guest *guest);

int qemu_plugin_version = 1;
static uint64_t executed;
static int is_counting;

#ifdef CYCLES
#include "cycle_model.h"
static void settle(void) { executed += is_counting ? cycles : 0, cycles = 0; }
static void elsewhere(unsigned cpu, void *length) {}
#else
static void watch(struct block *block) {}
static void settle(void) {}
static void elsewhere(unsigned cpu, void *length) { executed += is_counting ? (uintptr_t)length : 0; }
#endif

static void in_library(unsigned cpu, void *length) { settle(), is_counting = 1, elsewhere(cpu, length); }
static void in_main(unsigned cpu, void *length) { settle(), is_counting = 0; }
static void in_report(unsigned cpu, void *length) {
    if (executed) fprintf(stderr, "counted: %llu\n", (unsigned long long)executed);
    executed = 0;
}

static void on_translate(uint64_t id, struct block *block) {
    const char *name = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0)) ?: "";
    void (*callback)(unsigned, void *) = !strncmp(name, "arm_", 4) ? in_library
        : !strcmp(name, "main") ? in_main : !strcmp(name, "report") ? in_report : elsewhere;
    qemu_plugin_register_vcpu_tb_exec_cb(block, callback, 0, (void *)qemu_plugin_tb_n_insns(block));
    watch(block);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
    return 0;
}
