; The places in a 1541's ROM that loaders call or read.

#addr 0xC100
    jmp led_on
#addr 0xC118
led_on:
    lda #LED
    ora MECHANISM
    sta MECHANISM
    rts

; The end of a command that went well.
#addr 0xC194
    lda #0
    trap TRAP_REPORT
    rts

; Reads the disk's ID and its map.
#addr 0xD005
    jmp initialise
#addr 0xD00E
    jmp initialise
#addr 0xD042
initialise:
    trap TRAP_INITIALISE
    rts

; Reads or writes the chosen buffer, or gives it the job in A, and waits for the result.
#addr 0xD586
    lda #0x80
    bne do_job
    lda #0x90                   ; $D58A
do_job:
    ldx CHOSEN_JOB              ; $D58C
    sta JOB_CODE
    nop
    nop
    lda JOB_CODE                ; $D593
    sta JOBS,x
    nop
.wait:
    lda JOBS,x                  ; $D599
    bmi .wait
    clc
    rts

; Aims the chosen job, or the one in A, at TRACK and SECTOR.
#addr 0xD6D0
    lda CHOSEN_JOB
    nop
    asl                         ; $D6D3
    tay
    lda TRACK
    sta HEADERS,y
    lda SECTOR
    sta HEADERS + 1,y
    rts

; Ends a command with the job's result in A, or with the DOS's error in A as two decimal digits.
#addr 0xE60A
    and #0x0F
    clc
    sed
    adc #0
    adc #0x18
    cld
    jmp fail
#addr 0xC1C8
    jmp fail
#addr 0xE645
fail:
    trap TRAP_REPORT
    jmp IDLE

#addr 0xE853
note_attention:
    lda ATN_FLAG
    lda #1
    sta ATN_PENDING
    rts
    jmp attention               ; $E85B

#addr 0xE99C
    jmp data_high
#addr 0xE9A5
    jmp data_low
#addr 0xE9AE
    lda SERIAL
    ora #CLOCK_OUT
    sta SERIAL
    rts
    lda SERIAL                  ; $E9B7
    and #!CLOCK_OUT
    sta SERIAL
    rts
steady_lines:
    lda SERIAL                  ; $E9C0
    cmp SERIAL
    bne steady_lines
    rts
    jmp receive_byte            ; $E9C9
#addr 0xEA59
    jmp read_lines

#addr 0xEAA0
power_on:
    jmp reset
#addr 0xEB22
    jmp restart
#addr 0xEB4B
    jmp restart
#addr 0xEBE7
    jmp IDLE
#addr 0xEBFF
    jmp IDLE

; The sectors on track A, with its zone in X.
#addr 0xF24B
sectors_on_track:
    ldx #4
.zone:
    cmp zone_ends - 1,x
    dex
    beq .found
    bcs .zone
.found:
    lda zone_sectors,x
    rts
#addr 0xFED1
zone_sectors:
    #d8 17, 18, 19, 21
#addr 0xFED7
zone_ends:
    #d8 36, 31, 25, 18

#addr 0xF2B0
run_jobs:
    lda TICK
    jmp controller

#addr 0xF418
job_went_well:
    lda #1
    jmp end_job
#addr 0xF497
    trap TRAP_DECODE_HEADER
    rts
#addr 0xF4CA
    jmp read_job
#addr 0xF4D1
read_job:
    trap TRAP_READ_JOB
    jmp end_job
#addr 0xF505
    jmp job_went_well

; Waits for the data block of the job's sector, or for its header. Both end the job if there is none.
#addr 0xF50A
    jsr find_header
    jmp find_sync
find_header:
    lda DISK_ID                 ; $F510
    sta HEADER_ID
    lda DISK_ID + 1
    sta HEADER_ID + 1
    jmp find_job_header
#addr 0xF527
find_last_header:
    jsr encode_checked_header
    ldx #90
.next:
    jsr find_sync
.byte:
    bvc .byte
    clv
    lda HEAD
    cmp CODED_HEADER,y
    bne .other
    iny
    cpy #8
    bne .byte
    rts
.other:
    dex
    bne .next
    lda #2
    jmp end_job

; Returns within a sync mark, with Y 0 and V clear.
#addr 0xF556
find_sync:
    lda #0xD0
    sta TIMEOUT
    lda #3
.wait:
    bit TIMEOUT
    bpl .none
    bit MECHANISM
    bmi .wait
    lda HEAD
    clv
    ldy #0
    rts
.none:
    jmp end_job

#addr 0xC600
find_job_header:
    ldy #1
    lda (HEADER),y
    sta HEADER_ID + 3
    dey
    lda (HEADER),y
    sta HEADER_ID + 2
    jmp find_last_header

encode_checked_header:
    lda #0
    ldx #3
.sum:
    eor HEADER_ID,x
    dex
    bpl .sum
    sta HEADER_ID + 4
    jmp encode_header

; The buffer's checksum.
#addr 0xF5E9
checksum:
    lda #0
    tay
.sum:
    eor (BUFFER),y
    iny
    bne .sum
    rts
    trap TRAP_RESTORE_BLOCK     ; $F5F2
    rts

#addr 0xF6D0
    trap TRAP_ENCODE_GROUP
    rts
#addr 0xF77F
    #d8 0x0A, 0x0B, 0x12, 0x13, 0x0E, 0x0F, 0x16, 0x17, 0x09, 0x19, 0x1A, 0x1B, 0x0D, 0x1D, 0x1E, 0x15
    trap TRAP_ENCODE_BLOCK      ; $F78F
    rts
#addr 0xF7E6
    ldy CODED_INDEX
    trap TRAP_DECODE_GROUP      ; $F7E8
    rts

; The nibble that each code stands for, as a byte's upper half and as its lower.
#fn nibble(n, shift) => (n < 0 ? 0xFF : n << shift)`8
#fn nibbles(shift, a, b, c, d) => nibble(a, shift) @ nibble(b, shift) @ nibble(c, shift) @ nibble(d, shift)
#fn decoding(shift) => (
    0xFFFFFFFFFFFFFFFF @ nibbles(shift, -1, 8, 0, 1) @ nibbles(shift, -1, 12, 4, 5) @ nibbles(shift, -1, -1, 2, 3) @
    nibbles(shift, -1, 15, 6, 7) @ nibbles(shift, -1, 9, 10, 11) @ nibbles(shift, -1, 13, 14, -1))
#addr 0xF8A0
    #d decoding(4)
    #d decoding(0)
    trap TRAP_DECODE_BLOCK      ; $F8E0
    rts

#addr 0xF934
encode_header:
    trap TRAP_ENCODE_HEADER
    rts

#addr 0xF969
end_job:
    trap TRAP_JOB_DONE
    rts
#addr 0xF97E
    lda #MOTOR
    ora MECHANISM
    sta MECHANISM
    rts
; These let the motor run down, and leave a job to be taken up again at the next tick.
#addr 0xF98F
    rts
#addr 0xF99C
    rts
#addr 0xFD9E
    jmp job_went_well

; Copies the first part of a coded buffer to the start of BUFFER.
#addr 0xFDF5
fetch_overflow:
    ldy #0xFF - lo(OVERFLOW + 1)
.next:
    lda OVERFLOW + 1,y
    sta (BUFFER),y
    dey
    bpl .next
    rts
#addr 0xFE30
    trap TRAP_ENCODE_BUFFER
    rts

; From writing back to reading.
#addr 0xFE00
    lda HEAD_CONTROL
    ora #0xE0
    sta HEAD_CONTROL
    lda #0
    sta HEAD_DIRECTION
    rts

; The pause between two bits on the bus.
#addr 0xFEF3
bit_pause:
    txa
    pause 25
    tax
    rts
