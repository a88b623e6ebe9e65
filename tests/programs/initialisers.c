// Initial values of globals: nested, padded, sparse and over-aligned, with addresses inside.
//! run: linux plain_pie m3 aarch64 aarch64_pie x86_64 x86_64_pie
#include "check.h"

struct inner { char c; long long l; short s[3]; };
struct inner nested[3] = {{1, -2, {3, 4}}, [2] = {.s[2] = -5}};
struct __attribute__((packed)) { char c; int i; double d; int *p; } packed = {1, 2, 3.5, (int *)0x1234};
union { char c; int i; double d; } unions[] = {{.c = 1}, {.i = -1}, {.d = -0.0}};
struct { int a : 3; unsigned b : 20; long long c : 40; } fields = {-2, 99999, -7};
struct { int n; short tail[]; } flexible = {3, {7, 8, 9}};
const float floats[] = {0.1f, -0.0f, 1e-42f, __builtin_inff(), __builtin_nanf("0x123")};
const char text[] = "quote\" back\\slash \0 nul \377\n\t é 1\0012";
const unsigned short wide_text[] = u"wide €";
int sparse[3000] = {[1] = 1, [2998] = 2}, zeros[3000];
_Alignas(256) char aligned_data[3] = {1}, aligned_zeros[3];
_Bool truths[] = {1, 0, 1};
struct {} empty;
short __attribute__((vector_size(8))) vector = {1, -2, 3, -4};

static int function(void) { return 42; }
struct node { const struct node *next; const char *name; int (*call)(void); };
const struct node ring[2] = {{&ring[1], "first" + 2, function}, {&ring[0], text + 3}};
short *inside = &nested[2].s[2];
int *past_end = sparse + 3000, *literal = (int[]){5, 6};
uintptr_t as_integer = (uintptr_t)&sparse[1] + 4;

#define BYTES(object) mix_bytes(&object, sizeof object), report(#object)

int main(void) {
    BYTES(nested), BYTES(packed), BYTES(unions), BYTES(fields), BYTES(floats), BYTES(text), BYTES(wide_text);
    BYTES(sparse), BYTES(zeros), BYTES(aligned_data), BYTES(truths), BYTES(empty), BYTES(vector), BYTES(flexible.tail[2]);
    printf("alignment: %d\n", (int)(((uintptr_t)OPAQUE(&aligned_data) | (uintptr_t)OPAQUE(&aligned_zeros)) % 256));
    const struct node *node = OPAQUE(&ring[0]);
    printf("ring: %s %s %d\n", node->name, node->next->name, node->next->next->call());
    printf("addresses: %d %d %d %d\n", *inside, past_end[-2], literal[1], (int)(as_integer - (uintptr_t)sparse));
}
