; Delve's glyphs and their colours. The first 64 codes are the ROM's letters and signs.

FONT_IN_RAM = 0xC0
EMPTY   = 0x20
ACTOR   = 0x70                  ; two for each actor

EARTH   = 0x40
WALL    = 0x41
GEM     = 0x42
JEWEL   = 0x43
GATE    = 0x44
ACID    = 0x45
JAWS    = 0x46
BULLET  = 0x47
SKY     = 0x48
SHELL   = 0x49
MOUNTAIN = 0x4A
TANK    = 0x4D
ROCK    = 0x50
FALLING_ROCK = 0x54
CHUTE   = 0x55
BOMB    = 0x56
BLAST   = 0x59
MONSTER = 0x5A
BRIDGE  = 0x5B
GAP     = 0x60
SHIP    = 0x61

load_font:
    ldx #0
.next:
    lda 0xD000,x
    sta FONT,x
    lda 0xD100,x
    sta FONT + 0x100,x
    lda glyphs,x
    sta FONT + 0x200,x
    lda glyphs + 0x100,x
    sta FONT + 0x300,x
    inx
    bne .next
    rts

; From EMPTY on: the brightness, and then the hue.
colours:
    #d 0`256
    #d8 0x29, 0x2C, 0x63, 0x6B, 0x57, 0x55, 0x6F, 0x71, 0x00, 0x77, 0x44, 0x54, 0x34, 0x5A, 0x5A, 0x5A
    #d8 0x41, 0x51, 0x51, 0x51, 0x51, 0x32, 0x52, 0x62, 0x62, 0x77, 0x6F, 0x58, 0x48, 0x48, 0x38, 0x38
    #d8 0x00, 0x63, 0x71, 0x63, 0x71, 0x63, 0x71, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00
    #d8 0x77, 0x77, 0x52, 0x52, 0x54, 0x54, 0x5D, 0x5D, 0x58, 0x58

glyphs:
    #d 0xFBDFFEB7FFED7FF7       ; earth
    #d 0xFDFDFD00DFDFDF00       ; wall
    #d 0x003C5AFF5A3C1800       ; gem
    #d 0x3C6EDFBFFF7E3C18       ; jewel
    #d 0xFF5A5AFF5A5A5AFF       ; gate
    #d 0x3079FFFFDFFFFBFF       ; acid
    #d 0xA5E7C3E7FF5A7E3C       ; the monster's jaws
    #d 0x0000001818000000       ; bullet
    #d 0x0000000000000000       ; sky, where he cannot go
    #d 0x00007B0000000000       ; shell
    #d 0xFFF7FFFFBFFFFDFF       ; mountain, and its slopes
    #d 0x0103070F1B3F7FFF
    #d 0x80C0E0F0F8ECFEFF
    #d 0x0000FF003F6A553F       ; tank
    #d 0x3C7EFF7EFFAA55FF
    #d 0x10101010FCAA56FC
    #d 0x3C7EFFDFFFFB7E3C       ; rock: at rest, working loose, and falling
    #d 0x78FCFEBEFEF6FC78
    #d 0x1E3F7F6F7F7D3F1E
    #d 0x78FCFEBEFEF6FC78
    #d 0x3C7EFBFFDFFF7E3C
    #d 0xFFFFFF7E7E3C3C24       ; chute
    #d 0x3C3C180000000000       ; bomb: showing, hanging, and falling
    #d 0x183C3C3C18000000
    #d 0x5A3C183C3C3C3C18
    #d 0x91523CFC3F3C4A89       ; blast
    #d 0x6699DD7EFFFFFFFF       ; monster
    #d 0xFEFEAA4400000000       ; bridge: whole, and giving way
    #d 0xEEFEAA4400000000
    #d 0xEED6AA4400000000
    #d 0xC66C284410000000
    #d 0x8244002800441000
    #d 0x0000000000000000       ; where the bridge was
    #d 0x000000000101031F       ; ship, in three columns of two
    #d 0x7FDBFF3F0C183078
    #d 0x00187EDFBFFFFFFF
    #d 0xFF66FFFF7E427E42
    #d 0x000000008080C0F8
    #d 0xFEDBFFFC30180C1E

; Two steps each.
shapes:
    #d 0x387E28387FB8286C, 0x387E28387F7844C6   ; the miner, facing right
    #d 0x1C7E141CFE1D1436, 0x1C7E141CFE1E2263   ; and left
    #d 0x243C5A7E3CFF2466, 0x423C5A7EBD7E42C3   ; a robot
