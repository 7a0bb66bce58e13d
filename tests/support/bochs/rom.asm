; The last 64 KB of a ROM. It enters long mode, starts a static Linux program, and answers the few
; system calls that reading, computing and printing take.
;
; run.py defines:
;     IMAGE, IMAGE_BYTES      the program, earlier in the ROM
;     INPUT, INPUT_BYTES      its standard input, likewise
;     PROGRAM, ENTRY, HEAP    where the program goes, where it starts, and what lies above it
;     SAVED_REGISTERS         the bits of XCR0 to turn on
;     EXCHANGE, CONTINUATION  see mending.py
;     MEMORY_BYTES

ROM equ 0xf0000
GIGABYTE_PAGE equ 0x80
STACK_BYTES equ 8 << 20
PRESENT_WRITABLE equ 3
PRINTER equ 0x378

; In low memory, which starts as zeros.
PAGE_MAP equ 0x1000
PAGE_POINTERS equ 0x2000
bytes_read equ 0x4000
program_stack equ 0x4008
heap_used equ 0x4010
saved_rax equ 0x4018
KERNEL_STACK equ 0x5000

EFER equ 0xc0000080
STAR equ 0xc0000081
LSTAR equ 0xc0000082
FS_BASE equ 0xc0000100

; Writes rax to a model-specific register. Every value here fits in 32 bits.
%macro SET_MSR 1
    mov ecx, %1
    xor edx, edx
    wrmsr
%endmacro

org ROM
bits 16
start:
    cli
    xor ax, ax
    mov ds, ax
    mov al, 2 ; the address line A20
    out 0x92, al

    ; Each address is its own physical address, in the memory's gigabyte and in the ROM's.
    mov dword [PAGE_MAP], PAGE_POINTERS | PRESENT_WRITABLE
    mov dword [PAGE_POINTERS], GIGABYTE_PAGE | PRESENT_WRITABLE
    mov dword [PAGE_POINTERS + 3 * 8], 3 << 30 | GIGABYTE_PAGE | PRESENT_WRITABLE
    mov eax, PAGE_MAP
    mov cr3, eax

    mov eax, 0x40620 ; OSXSAVE, SSE with its exceptions, and PAE
    mov cr4, eax
    mov eax, 0x101 ; long mode, and SYSCALL
    SET_MSR EFER
    o32 lgdt [cs:segments.pointer - start]
    mov eax, 0x80000013 ; paging, the floating-point unit, and protection
    mov cr0, eax
    jmp dword segments.code - segments:long_mode

align 8
segments:
    dq 0
.code:
    dq 0x00209b0000000000
    dq 0x0000930000000000
.pointer:
    dw $ - segments - 1
    dd segments

bits 64
long_mode:
    mov eax, 13 ; Which registers can this processor save?
    xor ecx, ecx
    cpuid
    and eax, SAVED_REGISTERS
    xor ecx, ecx
    xor edx, edx
    xsetbv

    mov ecx, STAR
    xor eax, eax
    mov edx, segments.code - segments
    wrmsr
    mov eax, system_call
    SET_MSR LSTAR

    mov esi, IMAGE
    mov edi, PROGRAM
    mov ecx, IMAGE_BYTES / 8 + 1
    rep movsq

    mov esp, MEMORY_BYTES - 16 ; The zeros there end the auxiliary vector.
    push name ; AT_RANDOM: any 16 bytes
    push 25
    push 4096 ; AT_PAGESZ
    push 6
    push 0 ; no environment
    push 0
    push name
    push 1
    mov eax, ENTRY
    jmp rax

; The program runs in ring 0 too, so a jump returns to it.
system_call:
    mov [program_stack], rsp
    mov esp, KERNEL_STACK
    push rcx
    push rdx
    push rsi
    push rdi
    call dispatch
    pop rdi
    pop rsi
    pop rdx
    pop rcx
    mov rsp, [program_stack]
    jmp rcx

%macro ANSWER 2
    cmp eax, %1
    je %2
%endmacro

dispatch:
    ANSWER 0, read
    ANSWER 1, write
    ANSWER 10, succeed ; mprotect
    ANSWER 12, brk
    ANSWER 158, arch_prctl
    ANSWER 231, exit_group
    mov rax, -38 ; ENOSYS
    ret

read:
    mov rdi, rsi
    mov esi, [bytes_read]
    mov eax, INPUT_BYTES
    sub eax, esi
    cmp rax, rdx
    cmova rax, rdx
    add [bytes_read], eax
    add esi, INPUT
    mov ecx, eax
    rep movsb
    ret

write:
    mov rcx, rdx
    mov r11, rdx
    jrcxz .done
.next:
    lodsb
    call print
    loop .next
.done:
    mov rax, r11
    ret

; The break is remembered: libc asks for it twice, and would put its heap over its thread's data.
brk:
    mov eax, [heap_used]
    add eax, HEAP
    cmp rdi, MEMORY_BYTES - STACK_BYTES
    jae .refused
    cmp rdi, rax
    cmova rax, rdi
    lea edi, [rax - HEAP]
    mov [heap_used], edi
.refused:
    ret

arch_prctl:
    mov rax, -22 ; EINVAL
    cmp edi, 0x1002 ; ARCH_SET_FS
    jne succeed.return
    mov rax, rsi
    SET_MSR FS_BASE
succeed:
    xor eax, eax
.return:
    ret

; The output ends with "Shutdown" and the status. A program that faults never gets here.
exit_group:
    mov esi, shutdown
    mov edx, shutdown.bytes
    call write
    mov eax, edi
    call print
    mov esi, shutdown
    mov ecx, shutdown.bytes
    mov dx, 0x8900 ; Bochs stops when this port receives that word.
    rep outsb
    hlt

; Sends al to the parallel port, which Bochs copies to a file.
print:
    mov dx, PRINTER
    out dx, al
    mov dx, PRINTER + 2
    mov al, 0x0d ; a pulse on the strobe line
    out dx, al
    mov al, 0x0c
    out dx, al
    ret

name:
    db "program", 0
shutdown:
    db "Shutdown"
.bytes equ $ - shutdown

; Exchanges CF and OF and changes nothing else. It has no branch, since traces pass through it.
times EXCHANGE - ROM - ($ - $$) db 0
    mov [saved_rax], rax
    lahf
    seto al
    shr ah, 1
    rcr al, 1 ; The old CF goes to the top of al,
    rcl ah, 1 ; and the old OF to CF's place in ah.
    add al, al
    sahf
    mov rax, [saved_rax]
    jmp [CONTINUATION]

times 0xfff0 - ($ - $$) db 0
bits 16
    jmp ROM >> 4:0 ; A processor starts here.
times 0x10000 - ($ - $$) db 0
