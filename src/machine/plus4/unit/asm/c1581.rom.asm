; The built-in ROM of the 1581. It is seen at $8000 too.

MHZ          = 2
STACK_TOP    = 0x45

JOBS         = 0x02
JOB_COUNT    = 9
HEADERS      = 0x0B
DISK_ID      = 0x1D
HEADER_ID    = DISK_ID
COMMAND_SIZE = 0x29
LAST         = 0x51
ATN_PENDING  = 0x52
UNDER_ATN    = 0x53
SHIFTED      = 0x54
IRQ_VECTOR   = 0x0192
DIRECTORY_TRACK = 0x022B

SERIAL       = 0x4001
ATN_FLAG     = 0x400D

ATN_AWAITED  = 0x10
ATN_ANSWERED = 0x00

#include "common.asm"
#include "serial.asm"

; What loaders read to tell the drives apart.
#addr 0xC000
    #d8 0xC0
#addr 0xA6E7 + 0x4000
    #d "158"
    #d8 0x80 + "1"
#addr 0xFEA0
    #d8 0xFF

#addr 0xDAFD
INTERRUPT:
    pha
    txa
    pha
    tya
    pha
    lda ATN_FLAG                ; also ends the timer's interrupt
    jsr controller
    pla
    tay
    pla
    tax
    pla
    rti

; Does the job in A on buffer X at once, and returns its result.
strobe_controller:
    sta JOBS,x
    php
    sei
    txa
    pha
    jsr controller
    pla
    tax
    plp
    lda JOBS,x
    rts

; The jump table.
#addr 0xFF00
    jmp IDLE
vectored_interrupt:
    jmp [IRQ_VECTOR]
#addr 0xFF54
    jmp strobe_controller
#addr 0xFF6C                    ; writes the track cache out, and there is none
    rts

#addr 0xFFFC
    word reset
    word vectored_interrupt
