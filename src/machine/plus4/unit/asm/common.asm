; What the three drives' ROMs share: the traps, reset, and the loop that the drive rests in.
;
; Each ROM is 16K from $C000. The bus protocols, the interrupt and whatever watches the head are real code, since
; loaders call them and time them. The DOS and the job queue are Rust behind traps. The gaps trap too, and are reported.
#once

#include "/src/cpu/mos6502/rules.asm"

#ruledef {
    trap {number: u8} => 0x02 @ number
}

TRAP_RESET          = 0x00
TRAP_RESTART        = 0x01
TRAP_UNSUPPORTED    = 0x02      ; the opcode again, so that a gap traps wherever it is entered
TRAP_IDLE           = 0x03      ; sleeps, starts a program's code, or returns the drive's role
TRAP_ROLE           = 0x04
TRAP_COMMAND        = 0x05      ; takes a byte that came under ATN
TRAP_RECEIVE        = 0x06
TRAP_SEND           = 0x07      ; gives a byte in A, and in X how the transfer stands
TRAP_CONTROLLER     = 0x08      ; works off the job queue
TRAP_JOB_DONE       = 0x09
TRAP_READ_JOB       = 0x0A
TRAP_INITIALISE     = 0x0B
TRAP_REPORT         = 0x0C
TRAP_DECODE_GROUP   = 0x0D
TRAP_ENCODE_GROUP   = 0x0E
TRAP_DECODE_BLOCK   = 0x0F
TRAP_ENCODE_BLOCK   = 0x10
TRAP_RESTORE_BLOCK  = 0x11
TRAP_DECODE_HEADER  = 0x12
TRAP_ENCODE_HEADER  = 0x13
TRAP_ENCODE_BUFFER  = 0x14
TRAP_HEADER_BYTE    = 0x15      ; gives byte Y of the coded header of the last job's sector

; Roles.
LISTENER = 0x01
TALKER   = 0x80

; How a transfer stands, as the 1551's status lines have it.
NOTHING_TO_SEND = 2
LAST_BYTE       = 3

COMMAND_BUFFER = 0x0200
FIRST_BUFFER   = 0x0300

#bankdef rom { addr = 0xC000, size = 0x4000, outp = 0, fill = true }
FILL = 0x0200 + TRAP_UNSUPPORTED

#addr 0xC400
IDLE:
    ldx #STACK_TOP
    txs
    cli
    trap TRAP_IDLE
    jmp serve_bus

reset:
    sei
    cld
    trap TRAP_RESET
    jmp IDLE

; As reset, but RAM keeps its contents.
restart:
    sei
    cld
    trap TRAP_RESTART
    jmp IDLE

controller:
    trap TRAP_CONTROLLER
    rts
