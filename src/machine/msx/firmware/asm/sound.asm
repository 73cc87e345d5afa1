; The PSG, the key click and the queues behind PLAY.

PSG_MIXER = 7
PSG_VOLUME_A = 8
PSG_PORT_A = 14
PSG_PORT_B = 15
VOICE_SIZE = 37

#addr 0x1102
; 84
wrtpsg: push af
        di
        out (PSG_ADDRESS),a
        ld a,e
        out (PSG_WRITE),a
        ei
        pop af
        ret

#addr 0x110C
read_psg_port:
        ld a,PSG_PORT_A
; 46
rdpsg:  out (PSG_ADDRESS),a
        in a,(PSG_READ)
        ret

#addr 0x049D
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
#assert $ == 0x04BD
gicini: ei
        trap TRAP_GICINI
        ret

#addr 0x1113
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
        jp gicini

#addr 0x11C4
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

#addr 0x1470
getvcp: ld l,2
        jr VOICE_FIELD
getvc2: ld a,(VOICEN)
; As GETVC2, for voice A.
#assert getvc2 == 0x1474 && $ == 0x1477
VOICE_FIELD:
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

#addr 0x1504
; Points HL at the control block of queue A.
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

#addr 0x1492
putq:   trap TRAP_PUTQ
        ret

#addr 0x14EB
lftq:   trap TRAP_LFTQ
        ret

; Through its control port the PPI sets or clears one bit of port C.
MOTOR_BIT = 4 << 1
LAMP_BIT = 6 << 1
CLICK_BIT = 7 << 1

#addr 0x1384
stmotr: or a
        jp p,.given
        in a,(PPI_ROW)
        and 0x10
.given: sub 1
        ld a,MOTOR_BIT >> 1
        rla
        out (PPI_CONTROL),a
        ret

#addr 0x0F3D
; Zero lights the lamp.
chgcap: add a,0xFF
        ld a,LAMP_BIT >> 1
        rla
        out (PPI_CONTROL),a
        ret

#addr 0x0F7A
chgsnd: add a,0xFF
        ld a,CLICK_BIT >> 1
        rla
        out (PPI_CONTROL),a
        ret
