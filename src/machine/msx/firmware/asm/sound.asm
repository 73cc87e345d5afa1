; The PSG, the key click and the queues behind PLAY.

PSG_MIXER = 7
PSG_VOLUME_A = 8
PSG_PORT_A = 14
PSG_PORT_B = 15
VOICE_SIZE = 37

; 84
wrtpsg: push af
        di
        out (PSG_ADDRESS),a
        ld a,e
        out (PSG_WRITE),a
        ei
        pop af
        ret

read_psg_port:
        ld a,PSG_PORT_A
; 46
rdpsg:  out (PSG_ADDRESS),a
        in a,(PSG_READ)
        ret

initio: ld a,PSG_MIXER
        ld e,0x80
        call wrtpsg
        ld a,PSG_PORT_B
        ld e,0xCF
        call wrtpsg
        ld a,11
        ld e,a
        call wrtpsg
        call read_psg_port
        and 0x40                ; A Japanese keyboard's kana layout.
        ld (KANAMD),a
        ld a,0xFF
        out (PRINTER_PORT),a
gicini: ei
        trap TRAP_GICINI
        ret

; 1316 Hz for 40 ms.
beep:   xor a
        ld e,0x55
        call wrtpsg
        ld e,a
        inc a
        call wrtpsg
        ld a,PSG_MIXER
        ld e,0xBE
        call wrtpsg
        ld e,a
        inc a
        call wrtpsg
        ld bc,4665
.wait:  dec bc
        ld a,b
        or c
        jr nz,.wait
        jr gicini

strtms: ld a,(MUSICF)
        or a
        ret nz
        ld hl,PLYCNT
        or (hl)
        ret z
        dec (hl)
        ld hl,1
        ld (VCBA),hl
        ld (VCBA + VOICE_SIZE),hl
        ld (VCBA + 2 * VOICE_SIZE),hl
        ld a,7
        ld (MUSICF),a
        ret

getvcp: ld l,2
        jr voice_field
getvc2: ld a,(VOICEN)
voice_field:
        push de
        ld h,0
        ld de,VCBA - VOICE_SIZE
        add hl,de
        ld de,VOICE_SIZE
        inc a
.next:  add hl,de
        dec a
        jr nz,.next
        pop de
        ret

queue_block:
        ld c,a
        add a,a
        add a,c
        add a,a
        ld c,a
        ld b,0
        ld hl,(QUEUES)
        add hl,bc
        ret

putq:   trap TRAP_PUTQ
        ret

lftq:   trap TRAP_LFTQ
        ret

; Through its control port the PPI sets or clears one bit of port C.
MOTOR_BIT = 4 << 1
LAMP_BIT = 6 << 1
CLICK_BIT = 7 << 1

stmotr: or a
        jp p,.given
        in a,(PPI_ROW)
        and 0x10
.given: sub 1
        ld a,MOTOR_BIT >> 1
        rla
        out (PPI_CONTROL),a
        ret

; Zero lights the lamp.
chgcap: add a,0xFF
        ld a,LAMP_BIT >> 1
        rla
        out (PPI_CONTROL),a
        ret

chgsnd: add a,0xFF
        ld a,CLICK_BIT >> 1
        rla
        out (PPI_CONTROL),a
        ret
