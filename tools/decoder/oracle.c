// Disassembles words with LLVM's shared library, as a child of generate.py.
//
// It reads a count and then that many words of 24 bytes. For each it writes a line with the size
// and the text, or an empty one, and after the last a zero byte. Some words crash the disassembler,
// and those get an empty line too.

#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = 24 };

typedef void *Create(const char *, const char *, const char *, void *, int, void *, void *);
typedef size_t Disassemble(void *, uint8_t *, uint64_t, uint64_t, char *, size_t);

static sigjmp_buf before_the_word;

static void on_crash(int signal) { siglongjmp(before_the_word, signal); }

int main(int count, char **arguments) {
  void *llvm = count == 4 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  if (!llvm)
    return fprintf(stderr, "usage: oracle LIBLLVM PROCESSOR FEATURES\n"), 2;
  const char *parts[] = {"TargetInfo", "TargetMC", "Disassembler"};
  for (int part = 0; part < 3; ++part) {
    char name[64];
    sprintf(name, "LLVMInitializeAMDGPU%s", parts[part]);
    ((void (*)(void))dlsym(llvm, name))();
  }
  Create *create = dlsym(llvm, "LLVMCreateDisasmCPUFeatures");
  Disassemble *disassemble = dlsym(llvm, "LLVMDisasmInstruction");
  void *volatile context = NULL;
  struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_NODEFER};
  const int crashes[] = {SIGSEGV, SIGILL, SIGABRT, SIGBUS, SIGTRAP, SIGFPE};
  for (int crash = 0; crash < 6; ++crash)
    sigaction(crashes[crash], &action, NULL);

  for (uint32_t batch; fread(&batch, sizeof batch, 1, stdin) == 1; fflush(stdout)) {
    uint8_t *words = malloc((size_t)batch * WORD);
    if (fread(words, WORD, batch, stdin) != batch)
      return 1;
    for (volatile uint32_t at = 0; at < batch; ++at) {
      char text[512];
      if (!context)
        context = create("amdgcn-amd-amdhsa", arguments[2], arguments[3], NULL, 0, NULL, NULL);
      if (sigsetjmp(before_the_word, 0)) {
        context = NULL;
        puts("");
        continue;
      }
      size_t size = disassemble(context, words + at * WORD, WORD, 0, text, sizeof text);
      text[size ? strcspn(text, ";\n") : 0] = 0;
      size ? printf("%zu %s\n", size, text + strspn(text, "\t ")) : puts("");
    }
    free(words);
    if (batch)
      putchar(0);
  }
}
