; The serial bus calls. Each has an entry that also serves a 1551, which is the jump table's, and one that does not.

#addr 0xE153
WIRE_TALK:
    jmp SERIAL_TALK
WIRE_LISTEN:
    jmp serial_listen
#addr 0xE1F7
WIRE_SECOND:
    jmp serial_second
#addr 0xE203
WIRE_TKSA:
    jmp serial_tksa
#addr 0xE21D
WIRE_CIOUT:
    jmp serial_send
#addr 0xE22F
WIRE_UNTLK:
    jmp serial_untalk
#addr 0xE23D
WIRE_UNLSN:
    jmp serial_unlisten
#addr 0xE252
WIRE_ACPTR:
    jmp serial_receive

; The lines themselves: CLOCK high and low, DATA high and low, and DATA into the carry with CLOCK in N.
#ruledef {
    port_off {bits: u8} => asm {
        lda PORT
        and #!{bits}
        sta PORT
        rts
    }
    port_on {bits: u8} => asm {
        lda PORT
        ora #{bits}
        sta PORT
        rts
    }
}
#addr 0xE2B8
    port_off 0x02
    port_on 0x02
    port_off 0x01
    port_on 0x01
    lda PORT
    asl
    rts

#addr 0xEC8B
serial_receive:
    trap TRAP_RECEIVE
    rts
#addr 0xECDF
serial_send:
    trap TRAP_SEND
    rts
#addr 0xEDFA
SERIAL_TALK:
    trap TRAP_ADDRESS
    rts
#addr 0xEE1A
serial_tksa:
    trap TRAP_SECONDARY
    rts
#addr 0xEE2C
serial_listen:
    trap TRAP_ADDRESS
    rts
#addr 0xEE4D
serial_second:
    trap TRAP_SECONDARY
    rts
#addr 0xEF23
serial_unlisten:
    trap TRAP_UNLISTEN
    rts
#addr 0xEF3B
serial_untalk:
    trap TRAP_UNTALK
    rts

; Waits a millisecond.
#addr 0xE2DC
    lda #150
    sec
delay:
    sbc #1
    nop
    bne delay
    rts

; Clears the carry if the current device is a 1551.
#addr 0xEDA9
IS_SERIAL:
    trap TRAP_IS_SERIAL
    rts
