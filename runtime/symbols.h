/* Names a place in this program, by the symbols in its own ELF file. */
#include <elf.h>
#include <stdint.h>
#include <stdio.h>

extern const Elf64_Ehdr program_header __asm__("__ehdr_start");
extern const uint8_t end_of_code[] __asm__("etext");

static int read_at(FILE *file, uint64_t offset, void *object, size_t size)
{
    return fseek(file, (long)offset, SEEK_SET) == 0 && fread(object, size, 1, file) == 1;
}

static int read_section(FILE *file, uint64_t index, Elf64_Shdr *section)
{
    return index < program_header.e_shnum &&
           read_at(
               file, program_header.e_shoff + index * sizeof *section, section, sizeof *section);
}

/* Prints nothing if the program is stripped. */
static void print_symbol(FILE *file, uint64_t address)
{
    Elf64_Shdr table = {0}, names;
    Elf64_Sym symbol;
    char name[256];

    for (uint64_t i = 0; table.sh_type != SHT_SYMTAB; i++) {
        if (!read_section(file, i, &table)) {
            return;
        }
    }
    for (uint64_t done = 0; done < table.sh_size; done += sizeof symbol) {
        if (read_at(file, table.sh_offset + done, &symbol, sizeof symbol) &&
            address - symbol.st_value < symbol.st_size &&
            read_section(file, table.sh_link, &names) &&
            fseek(file, (long)(names.sh_offset + symbol.st_name), SEEK_SET) == 0 &&
            fgets(name, sizeof name, file) != NULL) {
            printf(", in %s+%#lx", name, (unsigned long)(address - symbol.st_value));
            return;
        }
    }
}

/* The address is the one that objdump and addr2line know. */
static void print_place(const uint8_t *place)
{
    const uintptr_t start = (uintptr_t)&program_header;
    const uintptr_t address = (uintptr_t)place - (program_header.e_type == ET_DYN ? start : 0);

    if ((uintptr_t)place < start || (uintptr_t)place >= (uintptr_t)end_of_code) {
        printf(" in a shared library, such as libc");
        return;
    }
    FILE *const file = fopen("/proc/self/exe", "rb");

    printf(" at %#lx", (unsigned long)address);
    if (file != NULL) {
        print_symbol(file, address);
        fclose(file);
    }
}
