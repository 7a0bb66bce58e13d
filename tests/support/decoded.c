/* Reads instructions, each padded to 32 bytes. For each it prints what runtime/x86_decoding.h
 * finds: its length or 0 if refused, the registers of its addresses, and those that it may write.
 */
#include "x86_decoding.h"

#include <stdio.h>

int main(void)
{
    uint8_t bytes[32];

    while (fread(bytes, sizeof bytes, 1, stdin) == 1) {
        const instruction in = decode(bytes);

        printf("%d %u %u\n", in.kind == REFUSED ? 0 : (int)(in.end - bytes), in.addressing,
            in.written);
    }
    return 0;
}
