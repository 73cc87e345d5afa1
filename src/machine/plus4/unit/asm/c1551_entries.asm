; The places in a 1551's ROM that loaders call. model.rs adds its tables for decoding.

#ruledef {
    until_byte => asm {
        bit MECHANISM
        bpl $ - 2
    }
}

; Returns at the end of the header of the last job's sector.
find_header:
    ldx #90
.next:
    jsr find_sync
.byte:
    until_byte
    trap TRAP_HEADER_BYTE
    cmp HEAD
    bne .other
    iny
    cpy #8
    bne .byte
    rts
.other:
    dex
    bne .next
    lda #2
end_job:
    trap TRAP_JOB_DONE
    rts

; Returns within a sync mark, with Y 0.
find_sync:
    txa
    ldx #20
.wait:
    bit CONTROL
    bvc .found
    dey
    bne .wait
    dex
    bne .wait
    lda #3
    jmp end_job
.found:
    tax
    bit HEAD
    ldy #0
    rts

; The sectors on track A, with its zone in X.
#addr 0xF0B6
sectors_on_track:
    ldx #4
.zone:
    cmp .ends - 1,x
    dex
    bcs .zone
    lda .sectors,x
    rts
.ends:
    #d8 0xFF, 31, 25, 18
.sectors:
    #d8 17, 18, 19, 21

; Waits for the data block of the job's sector, or for its header.
#addr 0xF513
    jsr find_header
    jmp find_sync
    jmp find_header             ; $F519

#addr 0xF60A
checksum:
    lda #0
    tay
.sum:
    eor (BUFFER),y
    iny
    bne .sum
    rts
#addr 0xF618
    trap TRAP_RESTORE_BLOCK
    rts
#addr 0xF8BF
    #d8 0x0A, 0x0B, 0x12, 0x13, 0x0E, 0x0F, 0x16, 0x17, 0x09, 0x19, 0x1A, 0x1B, 0x0D, 0x1D, 0x1E, 0x15
    trap TRAP_ENCODE_BLOCK      ; $F8CF
    rts

; Formatting: this finds the gap that fits the disk's speed, which here is always right.
#addr 0xFB06
    lda #8
    sta SECTOR_GAP
    rts

; From writing back to reading.
#addr 0xFD79
    lda CONTROL
    ora #READING
    sta CONTROL
    lda #0
    sta HEAD_DIRECTION
    rts

; Starts writing, with X pages of gap. Returns with Y 0.
#addr 0xFD87
erase:
    lda CONTROL
    and #!READING
    sta CONTROL
    lda #0xFF
    sta HEAD_DIRECTION
    lda #0x55
    sta HEAD
    ldy #0
.byte:
    until_byte
    bit DATA
    dey
    bne .byte
    dex
    bne .byte
    rts
#addr 0xFDA9
    trap TRAP_ENCODE_BUFFER
    rts
