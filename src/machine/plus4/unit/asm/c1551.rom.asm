; The built-in ROM of the 1551.

STACK_TOP    = 0xFF

JOBS         = 0x02
JOB_COUNT    = 6
HEADERS      = 0x08
DISK_ID      = 0x14
HEADER_ID    = 0x18
BUFFER       = 0x27
HEAD_TRACK   = 0x29
FOUND_MARK   = 0x2F
CHECKSUM     = 0x30
FOUND_CHECKSUM = 0x42
SECTOR_COUNT = 0x57
COMMAND_SIZE = 0xA4
SECTOR_GAP   = 0x0103
OVERFLOW     = 0x011B           ; the first 69 bytes of a coded block

MECHANISM      = 0x01           ; bit 7 says that a byte is ready, until the port chip is touched
DATA           = 0x4000
HEAD           = 0x4001
CONTROL        = 0x4002
DATA_DIRECTION = 0x4003

HEAD_DIRECTION = 0x4004

; The bits of CONTROL. Bit 7 is the computer's DAV, bit 6 is clear in a sync mark, and bits 1 and 0 are the status.
READING   = 0x10
ACK       = 0x08
AT_REST   = 0x1C

; The computer begins each transfer with a code: $81 and $82 for commands, $83 to send a byte and $84 to get one.
SENDING   = 0x83
RECEIVING = 0x84

#include "common.asm"

#ruledef {
    until_dav_low => asm {
        bit CONTROL
        bmi $ - 3
    }
    until_dav_high => asm {
        bit CONTROL
        bpl $ - 3
    }
    control {bits: u8} => asm {
        ldy #{bits}
        sty CONTROL
    }
}

serve_bus:
    ldx DATA
    cpx DATA
    bne serve_bus
    cpx #0x81
    bcc .rest
    cpx #RECEIVING
    beq send_byte
    bcs .rest
    sei
    control AT_REST - ACK
    until_dav_low
    lda DATA
    cpx #SENDING
    beq .data
    trap TRAP_COMMAND
    jmp .taken
.data:
    trap TRAP_RECEIVE
.taken:
    control AT_REST
    until_dav_high
.rest:
    jmp IDLE

send_byte:
    sei
    control AT_REST - ACK
    until_dav_low
    trap TRAP_SEND
    sta DATA
    dec DATA_DIRECTION
    txa
    ora #AT_REST
    sta CONTROL
    until_dav_high
    inc DATA_DIRECTION
    and #!ACK
    sta CONTROL
    until_dav_low
    control AT_REST
    until_dav_high
    jmp IDLE

interrupt:
    pha
    txa
    pha
    tya
    pha
    jsr controller
    pla
    tay
    pla
    tax
    pla
    rti

#include "c1551_entries.asm"

; What loaders read to tell the drives apart.
#addr 0xC000
    #d8 0xBE

#addr 0xFFFC
    word reset
    word interrupt
