; The built-in ROM of the 1541. It answers as a 1541-II.

MHZ          = 1
STACK_TOP    = 0x45

JOBS         = 0x00
JOB_COUNT    = 6
HEADERS      = 0x06             ; a track and a sector for each job
DISK_ID      = 0x12
HEADER_ID    = 0x16             ; the last header: ID, track, sector, checksum
DISK_CHANGED = 0x1C
DRIVE_STATE  = 0x20
HEAD_TRACK   = 0x22
CODED_HEADER = 0x24
BUFFER       = 0x30
HEADER       = 0x32
CODED_INDEX  = 0x34
FOUND_MARK   = 0x38
HEADER_MARK  = 0x39
CHECKSUM     = 0x3A
JOB          = 0x3F
SECTOR_COUNT = 0x43
JOB_KIND     = 0x45
DATA_MARK    = 0x47
SAVED_STACK  = 0x49
NEXT_BUFFER  = 0x4E             ; page, then index
GROUP        = 0x52
INTERLEAVE   = 0x69
RETRIES      = 0x6A
BUS_ADDRESSES = 0x77
ATN_PENDING  = 0x7C
UNDER_ATN    = 0x7D
FILE_TRACK   = 0x7E
TRACK        = 0x80
SECTOR       = 0x81
SHIFTED      = 0x85
BUFFER_TABLE = 0x99
LAST         = 0xF8
CHOSEN_JOB   = 0xF9
OVERFLOW     = 0x01BA           ; a coded block is 70 bytes longer than a buffer
JOB_CODE     = 0x024D
FILE_SECTOR  = 0x026F
COMMAND_SIZE = 0x0274

SERIAL       = 0x1800
ATN_FLAG     = 0x1801
TIMEOUT      = 0x1805
SERIAL_FLAGS = 0x180D
MECHANISM    = 0x1C00
HEAD         = 0x1C01
HEAD_DIRECTION = 0x1C03
TICK         = 0x1C04
HEAD_CONTROL = 0x1C0C
TICK_FLAGS   = 0x1C0D

ATN_AWAITED  = 0x00
ATN_ANSWERED = 0x10
MOTOR        = 0x04
LED          = 0x08

#include "common.asm"
#include "serial.asm"
#include "c1541_entries.asm"

; What loaders read to tell the drives apart.
#addr 0xC000
    #d8 0x97, 0xE0
#addr 0xE5C4
    #d "154"
    #d8 0x80 + "1"
#addr 0xFEA0
    #d8 0x0D

#addr 0xFE67
interrupt:
    pha
    txa
    pha
    tya
    pha
    lda SERIAL_FLAGS
    and #0x02
    beq .no_attention
    jsr note_attention
.no_attention:
    lda TICK_FLAGS
    asl
    bpl .leave
    jsr run_jobs
.leave:
    pla
    tay
    pla
    tax
    pla
    rti

#addr 0xFFFA
    word restart
    word power_on
    word interrupt
